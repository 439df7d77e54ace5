about: Two callee-saved registers are kept in each other.
arch: x86_64
functions:
  main: {saves: 6, calls: swap}
  swap:
    asm: |
      xchg %r12, %r13; .cfi_register %r12, %r13; .cfi_register %r13, %r12
      xchg %r12, %r13; .cfi_restore %r12; .cfi_restore %r13
      ret
known:
  - in: swap
    unwinder: [libunwind, libunwind:cached, libunwind:local]
    diagnosis: wrong register
    blame: unwinder
    why: >-
      Of two registers that are saved in each other, one comes out wrong. apply_reg_state() follows
      DW_CFA_register into the locations that it has already updated, so r13 gets back its own.
