about: A caller's rows begin with DW_CFA_set_loc.
arch: x86_64
functions:
  main:    {calls: set_loc}
  set_loc: {frame: sp, size: 200, dialect: set_loc, calls: leaf}
  leaf:    {frame: leaf}
stop: leaf+0xa
known:
  - in: set_loc
    unwinder: llvm-libunwind
    why: >-
      It takes DW_CFA_set_loc's address for an offset (still in 22). That lies past the pc, so
      parseFDEInstructions() runs no later rule.
  - {in: leaf, unwinder: gdb, why: A pc-relative DW_CFA_set_loc crashes it.}
