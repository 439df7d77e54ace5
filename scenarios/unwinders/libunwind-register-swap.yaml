about: Two callee-saved registers are kept in each other.
arch: x86_64
functions:
  main: {saves: 6, calls: swap}
  swap:
    asm: |
      xchg %r12, %r13; .cfi_register %r12, %r13; .cfi_register %r13, %r12
      xchg %r12, %r13; .cfi_restore %r12; .cfi_restore %r13
      ret
