about: A routine with a linkage of its own names another column for its return address.
arch: aarch64
functions:
  main: {calls: helper}
  helper:
    asm: |
      mov x15, x30
      .cfi_endproc
      .cfi_startproc
      .cfi_return_column x15
      .cfi_same_value x15
      mov x30, #0
      ret x15
known:
  - in: helper
    unwinder: gdb
    diagnosis: frame invented
    why: It takes the caller's pc from x30, whatever column the CIE names.
