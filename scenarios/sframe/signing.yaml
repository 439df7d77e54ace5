about: Each FRE says whether the return address is signed, in a register or in memory.
arch: aarch64
modules:
  program: {unwind_info: sframe_v3}
  one:     {unwind_info: sframe_v1}
functions:
  main:   {sign: a, calls: middle}
  middle: {sign: b, record: top, calls: inner, unwind_info: flexible_fde}
  inner:  {module: one, frame: sp, sign: b, calls: leaf}
  leaf:   {module: one, frame: leaf, sign: a}
