about: A hand-written frame with its own CFI, between synthesised ones.
functions:
  main: {saves: 3, calls: middle}
  middle:
    asm:
      x86_64: |
        push %rbx
        .cfi_adjust_cfa_offset 8
        .cfi_rel_offset %rbx, 0
        xor %ebx, %ebx
        call inner
        pop %rbx
        .cfi_adjust_cfa_offset -8
        .cfi_restore %rbx
        ret
      aarch64: |
        stp x19, x30, [sp, #-16]!
        .cfi_def_cfa_offset 16
        .cfi_offset x19, -16
        .cfi_offset x30, -8
        mov x19, #0
        bl inner
        ldp x19, x30, [sp], #16
        .cfi_def_cfa_offset 0
        .cfi_restore x19
        .cfi_restore x30
        ret
      sparcv9: |
        save %sp, -176, %sp
        .cfi_window_save
        .cfi_register 15, 31
        .cfi_def_cfa_register 30
        call inner
         nop
        ret
         restore
      riscv64: |
        addi sp, sp, -16
        .cfi_def_cfa_offset 16
        sd ra, 8(sp)
        .cfi_offset ra, -8
        sd s1, 0(sp)
        .cfi_offset s1, -16
        li s1, 0
        call inner
        ld s1, 0(sp)
        .cfi_restore s1
        ld ra, 8(sp)
        .cfi_restore ra
        addi sp, sp, 16
        .cfi_def_cfa_offset 0
        ret
      arm: |
        push {r4, lr}
        .cfi_def_cfa_offset 8
        .cfi_offset r4, -8
        .cfi_offset lr, -4
        mov r4, #0
        bl inner
        pop {r4, pc}
  inner: {frame: sp, saves: 2}
