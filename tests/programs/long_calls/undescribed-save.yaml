about: The table is silent about a register that is kept elsewhere for a while, long before the return.
functions:
  main: {saves: 2, calls: borrow}
  borrow:
    asm:
      x86_64: |
        lea 1(%rbx), %rdx
        xor %ebx, %ebx
        lea -1(%rdx), %rbx
        mov $TURNS, %ecx
        1: sub $1, %ecx
        jnz 1b
        ret
      aarch64: |
        add x1, x19, #1
        mov x19, #0
        sub x19, x1, #1
        ldr x0, =TURNS
        1: sub x0, x0, #1
        cbnz x0, 1b
        ret
      sparcv9: |
        add %l0, 1, %o1
        clr %l0
        sub %o1, 1, %l0
        set TURNS, %o0
        1: brnz %o0, 1b
         dec %o0
        retl
         nop
      riscv64: |
        addi a1, s1, 1
        li s1, 0
        addi s1, a1, -1
        li a0, TURNS
        1: addi a0, a0, -1
        bnez a0, 1b
        ret
      arm: |
        add r1, r4, #1
        mov r4, #0
        sub r4, r1, #1
        ldr r0, =TURNS
        1: subs r0, r0, #1
        bne 1b
        bx lr
