about: A register is undefined and changed. It stays unknown up to the frame that saved it.
functions:
  main:  {calls: saver}
  saver: {frame: sp, saves: 3, calls: plain}
  plain: {frame: sp, calls: hides}
  hides:
    asm:
      x86_64: |
        mov %rbx, %rax; .cfi_undefined %rbx
        not %rbx
        mov %rax, %rbx; .cfi_restore %rbx
        ret
      aarch64: |
        fmov d0, d8
        .set n, 72; .rept 8; .cfi_escape 0x07, n; .set n, n + 1; .endr  // d8 to d15 are undefined
        fmov d8, x30
        fmov d8, d0
        mov x9, x19; .cfi_undefined x19
        mvn x19, x19
        mov x19, x9; .cfi_restore x19
        ret
      sparcv9: |
        .cfi_undefined %l0  ! only undefined, since a flush would put a change in the caller's frame
        retl
        nop
      riscv64: |
        mv t0, s1; .cfi_undefined s1
        not s1, s1
        mv s1, t0; .cfi_restore s1
        ret
      arm: |
        mov ip, r4; .cfi_undefined r4
        mvn r4, r4
        mov r4, ip; .cfi_restore r4
        bx lr
stop: hides
