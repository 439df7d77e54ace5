about: Rules that go through the first and the last of the registers, and through a vector register.
arch: [x86_64, aarch64, riscv64]
functions:
  main: {saves: 3, calls: routine}
  routine:
    rare: true
    asm:
      x86_64: |
        lea 40(%rsp), %rax
        .cfi_escape 0x0f, 2, 0x70, 0x60           # the CFA is rax-32
        mov %rbx, %rdx; .cfi_register %rbx, %rdx
        mov $1, %ebx
        mov %rdx, %rbx; .cfi_restore %rbx
        .cfi_def_cfa %rsp, 8
        mov %r15, %rax; .cfi_register %r15, %rax
        mov $1, %r15d
        mov %rax, %r15; .cfi_restore %r15
        ret
      aarch64: |
        add x0, sp, #32
        .cfi_escape 0x0f, 2, 0x70, 0x60           // the CFA is x0-32
        fmov d31, d15; .cfi_register d15, d31
        fmov d15, x0
        fmov d15, d31; .cfi_restore d15
        fmov d31, x0
        fmov d0, d8; .cfi_register d8, d0
        fmov d8, x0
        fmov d8, d0; .cfi_restore d8
        ret
      riscv64: |
        addi t6, sp, 32
        .cfi_escape 0x0f, 2, 0x8f, 0x60           # the CFA is t6-32
        fmv.d ft11, fs11; .cfi_register fs11, ft11
        fmv.d.x fs11, t6
        fmv.d fs11, ft11; .cfi_restore fs11
        ret
