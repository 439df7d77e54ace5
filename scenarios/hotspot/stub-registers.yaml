about: >-
  C's registers come back by way of a callee's result, of memory, and of parts of other registers.
  Each has one such history in a stub, so that none hides another.
arch: [x86_64, aarch64]
functions:
  run: {frame: hotspot.compiled, calls: [results, memory, parts]}
  results:
    frame: hotspot.blob
    asm:
      x86_64: |
        sub $16, %rbx
        mov $0, %rax
        call 1f
        add %rax, %rbx
        ret
        1: mov $16, %rax
        test %rax, %rax
        jnz 2f
        mov $0, %rax
        2: ret
      aarch64: |
        stp xzr, x30, [sp, #-16]!
        sub x19, x19, #16
        sub x21, x21, #16
        mov x0, #0
        ldr d16, [sp]
        bl 1f
        add x19, x19, x0
        str d16, [sp]
        ldp x0, x30, [sp], #16
        add x21, x21, x0
        ret
        1: mov x0, #16
        fmov d16, x0
  memory:
    frame: hotspot.blob
    asm:
      x86_64: |
        pushfq
        popfq
        mov %rbx, -128(%rsp)
        mov $0, %rbx
        mov -128(%rsp), %rbx
        lea -8(%rsp), %rax
        not %rax
        not %rax
        mov %r14, (%rax)
        mov $0, %r14
        mov (%rax), %r14
        sub $16, %r13
        movabs $count, %rcx
        movl $16, (%rcx)
        mov (%rcx), %rax
        add %rax, %r13
        .data
        count: .quad 0
      aarch64: |
        sub sp, sp, #32
        str d10, [sp, #8]
        fmov d10, xzr
        ldr d10, [sp, #8]
        str q12, [sp, #16]
        mov x11, sp
        st1 {v13.2d}, [x11], #16
        ldrb w0, [x11], #1
        add sp, x11, #15
  parts:
    frame: hotspot.blob
    blob: slow_subtype_check Runtime1 stub
    asm:
      x86_64: |
        or %rbp, %rcx
        mul %rbp
        sub $16, %rbx
        mov $0, %rcx
        mov $16, %ecx
        add %rcx, %rbx
        sub $16, %r13
        movabs $0x100000010, %rax
        cltq
        add %rax, %r13
        sub $16, %r14
        mov $16, %rdx
        movq %rdx, %xmm0
        mov $0, %rdx
        movq %xmm0, %rdx
        add %rdx, %r14
      aarch64: |
        mov x11, #16
        str x11, [sp, #-16]!
        sub x19, x19, #16
        mov x11, #0
        ldrsw x11, [sp], #16
        add x19, x19, x11
