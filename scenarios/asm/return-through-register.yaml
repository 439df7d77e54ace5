about: A function returns by a jump through a register that is not the usual one.
functions:
  main: {calls: [odd, after]}
  odd:
    asm:
      x86_64: |
        pop %rcx
        .cfi_def_cfa_offset 0
        .cfi_register %rip, %rcx
        jmp *%rcx
      aarch64: |
        mov x15, x30
        .cfi_register x30, x15
        mov x30, #0
        br x15
      sparcv9: |
        mov %o7, %g1
        .cfi_register 15, 1
        clr %o7
        jmp %g1 + 8
         nop
      riscv64: |
        mv t6, ra
        .cfi_register ra, t6
        li ra, 0
        jr t6
      arm: |
        mov r3, lr
        .cfi_register lr, r3
        mov lr, #0
        mov pc, r3
  after: {frame: leaf}
