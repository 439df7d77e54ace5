about: A call to the next instruction only reads the pc, and makes no frame.
functions:
  main: {calls: where}
  where:
    asm:
      x86_64: |
        call here
        here: .cfi_adjust_cfa_offset 8
        pop %rax
        .cfi_adjust_cfa_offset -8
        ret
      aarch64: |
        mov x9, x30
        .cfi_register x30, x9
        bl here
        here: mov x0, x30
        ret x9
      sparcv9: |
        mov %o7, %g1
        .cfi_register 15, 1
        call here
         nop
        here: jmp %g1 + 8
         mov %o7, %o0
      riscv64: |
        mv t1, ra
        .cfi_register ra, t1
        jal here
        here: mv a0, ra
        jr t1
      arm: |
        mov ip, lr
        .cfi_register lr, ip
        bl here
        here: mov r0, lr
        bx ip
stop: [where, where.here]
expect: {frames: [where, main, _start]}
