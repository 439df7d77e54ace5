about: Lazy PLT entries, under the one expression that the linker writes for them all.
arch: x86_64
modules: {lib: {}}
functions:
  main:     {frame: sp, saves: 1, calls: [first, second]}
  first:    {module: lib, plt: true, frame: leaf}
  second:   {module: lib, plt: true, frame: sp, tail_call: callback}
  callback: {plt: true, frame: leaf}
known:
  - in: _PROCEDURE_LINKAGE_TABLE_
    unwinder: libsframe
    why: It takes the wrong rows in a PLT (gone in 2.45.1).
