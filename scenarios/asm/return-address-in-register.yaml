about: The return address is taken from its usual place into a scratch register, as vfork does.
functions:
  main: {calls: vfork}
  vfork:
    asm:
      x86_64: |
        pop %rdi
        .cfi_adjust_cfa_offset -8
        .cfi_register %rip, %rdi
        nop
        push %rdi
        .cfi_adjust_cfa_offset 8
        .cfi_restore %rip
        ret
      aarch64: |
        mov x9, x30
        .cfi_register x30, x9
        mov x30, #0
        mov x30, x9
        .cfi_restore x30
        ret
      sparcv9: |
        mov %o7, %g1
        .cfi_register 15, 1
        clr %o7
        mov %g1, %o7
        .cfi_restore 15
        retl
         nop
      riscv64: |
        mv t1, ra
        .cfi_register ra, t1
        li ra, 0
        mv ra, t1
        .cfi_restore ra
        ret
      arm: |
        mov ip, lr
        .cfi_register lr, ip
        mov lr, #0
        mov lr, ip
        .cfi_restore lr
        bx lr
stop: vfork
expect: {frames: [vfork, main, _start]}
known:
  - in: vfork
    unwinder: libgcc
    arch: x86_64
    diagnosis: frame repeated
    why: DW_CFA_restore leaves a register with no rule, whatever rule the CIE gave it.
