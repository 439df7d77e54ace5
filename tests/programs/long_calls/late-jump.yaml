about: The table of a longjmp describes the frame that it will reach, long before it jumps.
functions:
  main: {calls: catcher}
  catcher:
    asm:
      x86_64: |
        push %rax
        .cfi_adjust_cfa_offset 8
        mov %rsp, %r8
        lea landing(%rip), %r9
        call middle
        ud2
        landing: pop %rax
        .cfi_adjust_cfa_offset -8
        ret
      aarch64: |
        str x30, [sp, #-16]!
        .cfi_adjust_cfa_offset 16
        .cfi_offset x30, -16
        mov x2, sp
        adr x3, landing
        bl middle
        udf #0
        landing: ldr x30, [sp], #16
        .cfi_adjust_cfa_offset -16
        .cfi_restore x30
        ret
      riscv64: |
        addi sp, sp, -16
        .cfi_adjust_cfa_offset 16
        sd ra, 0(sp)
        .cfi_offset ra, -16
        mv a2, sp
        lla a3, landing
        call middle
        unimp
        landing: ld ra, 0(sp)
        .cfi_restore ra
        addi sp, sp, 16
        .cfi_adjust_cfa_offset -16
        ret
  middle:
    asm:
      x86_64: |
        push %rax
        .cfi_adjust_cfa_offset 8
        call jumper
        ud2
      aarch64: |
        str x30, [sp, #-16]!
        .cfi_adjust_cfa_offset 16
        .cfi_offset x30, -16
        bl jumper
        udf #0
      riscv64: |
        addi sp, sp, -16
        .cfi_adjust_cfa_offset 16
        sd ra, 0(sp)
        .cfi_offset ra, -16
        call jumper
        unimp
  jumper:
    asm:
      x86_64: |
        mov $TURNS, %ecx
        .cfi_def_cfa %r8, 0
        .cfi_register %rip, %r9
        1: sub $1, %ecx
        jnz 1b
        mov %r8, %rsp
        jmp *%r9
      aarch64: |
        ldr x0, =TURNS
        .cfi_def_cfa x2, 0
        .cfi_register x30, x3
        1: sub x0, x0, #1
        cbnz x0, 1b
        mov sp, x2
        br x3
      riscv64: |
        li a0, TURNS
        .cfi_def_cfa a2, 0
        .cfi_register ra, a3
        1: addi a0, a0, -1
        bnez a0, 1b
        mv sp, a2
        jr a3
