about: A callee that returns a register changed owes its caller nothing for it, however late it returns.
functions:
  main: {saves: 2, calls: clobber}
  clobber:
    asm:
      x86_64: |
        mov %rbx, -16(%rsp)
        mov $TURNS, %ebx
        1: sub $1, %ebx
        jnz 1b
        ret
      aarch64: |
        str x19, [sp, #-16]
        ldr x19, =TURNS
        1: sub x19, x19, #1
        cbnz x19, 1b
        ret
      sparcv9: |
        stx %l0, [%sp + 2047 + 128]
        set TURNS, %l0
        1: brnz %l0, 1b
         dec %l0
        retl
         nop
      riscv64: |
        sd s1, -16(sp)
        li s1, TURNS
        1: addi s1, s1, -1
        bnez s1, 1b
        ret
      arm: |
        str r4, [sp, #-8]
        ldr r4, =TURNS
        1: subs r4, r4, #1
        bne 1b
        bx lr
