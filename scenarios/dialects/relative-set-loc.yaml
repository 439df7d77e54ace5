about: The operand of DW_CFA_set_loc is relative to its own address, as the CIE says.
functions:
  main: {frame: sp, saves: 2, calls: leaf, dialect: set_loc}
  leaf: {frame: leaf}
stop: [main+0, leaf+0]
known:
  - in: [main, leaf]
    unwinder: gdb
    verdict: crash
    why: >
      A pc-relative DW_CFA_set_loc crashes it. It seeks the operand in the section that it looked
      for last, which is .debug_frame, and this file has none.
