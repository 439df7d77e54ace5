about: A call to the next instruction makes no frame, however long its return address stays on the stack.
functions:
  main: {calls: reader}
  reader:
    asm:
      x86_64: |
        call 1f
        1: .cfi_adjust_cfa_offset 8
        mov $TURNS, %ecx
        2: sub $1, %ecx
        jnz 2b
        pop %rax
        .cfi_adjust_cfa_offset -8
        ret
      aarch64: |
        mov x1, x30
        .cfi_register x30, x1
        bl 1f
        1: ldr x0, =TURNS
        2: sub x0, x0, #1
        cbnz x0, 2b
        ret x1
      riscv64: |
        mv a1, ra
        .cfi_register ra, a1
        jal 1f
        1: li a0, TURNS
        2: addi a0, a0, -1
        bnez a0, 2b
        mv ra, a1
        ret
      arm: |
        mov r1, lr
        .cfi_register lr, r1
        bl 1f
        1: ldr r0, =TURNS
        2: subs r0, r0, #1
        bne 2b
        bx r1
