about: An adapter jumps before it has noted the sp, and again once it has made room for 255 wide arguments.
arch: [x86_64, aarch64]
stop: widen+0x0..widen.leaving
functions:
  run: {frame: hotspot.compiled, calls: widen}
  widen:
    frame: hotspot.blob
    blob: I2C/C2I adapters
    asm:
      x86_64: |
        mov $0, %r13
        lea 1f(%rip), %rcx
        jmp *%rcx
        1: pop %rax
        mov %rsp, %r13
        sub $4096, %rsp
        push %rax
        lea 2f(%rip), %rcx
        leaving: jmp *%rcx
        2: pop %rax
        not %r13              # Beyond that jump, no walker could follow.
        not %r13
        mov %r13, %rsp
        push %rax
      aarch64: |
        mov x13, #0
        adr x11, 1f
        br x11
        1: mov x13, sp
        sub sp, sp, #4096
        adr x11, 2f
        leaving: br x11
        2: mov sp, x13
