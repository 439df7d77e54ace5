about: A rule gives the caller's rbp as a distance from the CFA, with DW_CFA_val_offset.
arch: x86_64
functions:
  main: {calls: f}
  f:
    asm: |
      xor %ebp, %ebp; .cfi_val_offset %rbp, 0
      lea 8(%rsp), %rbp; .cfi_restore %rbp
      ret
known:
  - in: f
    unwinder: [libunwind, libunwind:cached, libunwind:local]
    diagnosis: wrong register
    blame: unwinder
    why: >-
      It skips DW_CFA_val_offset, and runs the operands as instructions. run_cfi_program() has no
      case for it, and no default.
