about: A corrupt DW_CFA_register says that the return address is in register 2^56.
arch: x86_64
functions:
  main: {unwind_info: {bytes: 09 10 80 80 80 80 80 80 80 80 01}}
stop: main+0
expect: safe
known:
  in: main
  unwinder: [libunwind, libunwind:cached, libunwind:local]
  verdict: crash
  why: >-
    A register number out of range in DW_CFA_register crashes it. apply_reg_state() uses the second
    operand as an index without checking it.
