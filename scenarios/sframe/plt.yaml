about: A PLT's entries share one FDE, whose rows repeat. Version 1 says that in its own way.
arch: x86_64
modules:
  program: {unwind_info: sframe_v1}
  two:     {unwind_info: sframe_v2}
  three:   {unwind_info: sframe_v3}
functions:
  main: {calls: [f, g, second]}
  second: {module: two, calls: [f, g, third]}
  third: {module: three, calls: [f, g]}
  f: {frame: leaf, plt: true}
  g: {frame: leaf, plt: true}
known:
  - in: _PROCEDURE_LINKAGE_TABLE_
    unwinder: libsframe
    why: It takes the wrong rows in a PLT (gone in 2.45.1).
