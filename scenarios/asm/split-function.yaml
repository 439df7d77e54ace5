about: One function in two distant ranges, with an FDE each. The cold one makes a call.
functions:
  main: {calls: split}
  split:
    asm:
      x86_64: |
        sub $24, %rsp
        .cfi_def_cfa_offset 32
        jmp cold
        back: add $24, %rsp
        .cfi_def_cfa_offset 8
        ret
        .cfi_endproc
        .section .text.cold
        cold: .cfi_startproc
        .cfi_def_cfa_offset 32
        call callback
        jmp back
      aarch64: |
        str x30, [sp, #-32]!
        .cfi_def_cfa_offset 32
        .cfi_offset x30, -32
        cbnz x30, cold
        back: ldr x30, [sp], #32
        .cfi_def_cfa_offset 0
        .cfi_restore x30
        ret
        .cfi_endproc
        .section .text.cold
        cold: .cfi_startproc
        .cfi_def_cfa_offset 32
        .cfi_offset x30, -32
        bl callback
        b back
      sparcv9: |
        save %sp, -176, %sp
        .cfi_window_save
        .cfi_register 15, 31
        .cfi_def_cfa_register 30
        brnz %i7, cold
         nop
        back: ret
         restore
        .cfi_endproc
        .section .text.cold
        cold: .cfi_startproc
        .cfi_window_save
        .cfi_register 15, 31
        .cfi_def_cfa_register 30
        call callback
         nop
        ba,a %xcc, back
      riscv64: |
        addi sp, sp, -16
        .cfi_def_cfa_offset 16
        sd ra, 8(sp)
        .cfi_offset ra, -8
        bnez ra, cold
        back: ld ra, 8(sp)
        .cfi_restore ra
        addi sp, sp, 16
        .cfi_def_cfa_offset 0
        ret
        .cfi_endproc
        .section .text.cold
        cold: .cfi_startproc
        .cfi_def_cfa_offset 16
        .cfi_offset ra, -8
        call callback
        j back
      arm: |
        push {r4, lr}
        .cfi_def_cfa_offset 8
        .cfi_offset r4, -8
        .cfi_offset lr, -4
        cmp lr, #0
        bne cold
        back: pop {r4, pc}
        .cfi_endproc
        .section .text.cold
        cold: .cfi_startproc
        .cfi_def_cfa_offset 8
        .cfi_offset r4, -8
        .cfi_offset lr, -4
        bl callback
        b back
  callback: {frame: sp}
