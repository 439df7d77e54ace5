about: Stubs with paths that are never taken and tell nothing, and with a loop to their first instruction.
arch: [x86_64, aarch64]
functions:
  run: {frame: hotspot.compiled, calls: [guarded, retry]}
  guarded:
    frame: hotspot.blob
    asm:
      x86_64: |
        push %rax
        xor %eax, %eax
        jz 1f
        .byte 0x06            # No instruction.
        1: jz 2f
        call 4f               # It would not return.
        ud2
        2: jz 3f
        pop %rax
        pop %rcx
        not %rcx
        not %rcx
        push %rcx
        ret
        pop %rax              # Another routine.
        4: ret
        3: pop %rax
      aarch64: |
        sub sp, sp, #16
        cbz xzr, 1f
        dcps1
        ret
        1: cbz xzr, 2f
        bl 4f                 // It would not return.
        4: ret
        2: add sp, sp, #16
        cbz xzr, 3f
        .inst 0xd65f0bff      // retaa
        add sp, sp, #16       // Another routine.
        3: nop
  retry:
    frame: hotspot.blob
    asm:
      x86_64: |
        1: cmp $0x5eed, %rax
        je 2f
        mov $0x5eed, %rax
        cmp %rax, %rax
        je 1b
        ud2
        2: xor %eax, %eax
      aarch64: |
        1: cmp x11, #0x5ee
        b.eq 2f
        mov x11, #0x5ee
        cbz xzr, 1b
        brk #0
        2: mov x11, #0
