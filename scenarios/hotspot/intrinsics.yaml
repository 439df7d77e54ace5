about: Stubs with no frame size, where only the instructions still to come tell the way back.
arch: [x86_64, aarch64]
functions:
  main: {calls: run}
  run:  {frame: hotspot.compiled, calls: [sums, constants, transfers, branches]}
  sums:
    frame: hotspot.blob
    asm:
      x86_64: |
        mov $24, %rax; sub %rax, %rsp; add $8, %rsp; mov $16, %rcx; add %rcx, %rsp
        mov $3, %rdx; sub $32, %rsp; lea 8(%rsp,%rdx,8), %rsp
        mov %rsp, %r8; and $-64, %rsp; sub %rsp, %r8; add %r8, %rsp
        mov %rsp, %r9; xor %eax, %eax; mov %r9, %r10; mov %r10, %r11; push %rax; mov %r11, %rsp
      aarch64: |
        mov x10, #2; sub sp, sp, x10, uxtx #4; add sp, sp, #32
        sub sp, sp, #1, lsl #12; add sp, sp, #4080; add sp, sp, #16
        mov x11, sp; sub x12, x11, x10, lsl #4; mov sp, x12; add x13, x12, x10, lsl #3
        adds x14, x13, #16; cmp sp, #0; mov sp, x14
        sub x10, sp, #1; and sp, x10, #-16; add sp, sp, #16
  constants:
    frame: hotspot.blob
    asm:
      x86_64: |
        movabs $0x100000010, %rax; movabs $0x100000000, %rcx; sub %rcx, %rax
        sub %rax, %rsp; add $16, %rsp
        1: lea 1b+24(%rip), %rsi; lea 1b(%rip), %rdi; sub %rdi, %rsi; sub %rsi, %rsp; add $24, %rsp
      aarch64: |
        movn x10, #15; add sp, sp, x10; add sp, sp, #16
        movz x10, #1, lsl #16; movk x10, #0x8020; movk x10, #0, lsl #16; sub x10, x10, #8, lsl #12
        sub sp, sp, x10; add sp, sp, #32
        orr x11, xzr, #0x30; sub sp, sp, x11; add sp, sp, #48
        1: adr x10, 1b - 7; adr x11, 1b + 9; sub x11, x11, x10; sub sp, sp, x11; add sp, sp, #16
        2: .inst 0xb000000a; adr x11, 2b  // adrp x10, the next page
        and x11, x11, #-4096; sub x10, x10, x11; sub sp, sp, x10; add sp, sp, #1, lsl #12
  transfers:
    frame: hotspot.blob
    asm:
      x86_64: |
        pushq (%rsp); pop %rax; pushfq; popfq; push $1; pop %rcx
        push %rbp; mov %rbp, -8(%rsp); mov $0, %rbp; mov -8(%rsp), %rbp; pop %rax
        cmp %rax, %rsp; test %rsp, %rax; test %rax, %rsp; bt $0, %rsp
      aarch64: |
        str x30, [sp, #-16]!; mov x30, xzr; ldr x30, [sp], #16
        sub sp, sp, #48; str x30, [sp, #40]; mov x30, xzr; add x10, sp, #48; ldur x30, [x10, #-8]
        stp x10, x30, [sp, #16]; mov x30, xzr; mov x10, sp; ldp x10, x30, [x10, #16]; mov sp, x10
        stp q0, q1, [sp, #-32]!; ldp d0, d1, [sp], #16; ldp w0, w1, [sp], #16
        str q0, [sp, #-32]!; ldr d0, [sp], #16; ldr w0, [sp], #16
        sub sp, sp, #352
        st1 {v0.2d}, [sp], #16; ld1 {v0.2d, v1.2d}, [sp], #32; ld1 {v0.2d - v2.2d}, [sp], #48
        ld1 {v0.2d - v3.2d}, [sp], #64; ld2 {v0.8b, v1.8b}, [sp], #16; ld3 {v0.2d - v2.2d}, [sp], #48
        ld4 {v0.2d - v3.2d}, [sp], #64; ld1 {v0.2d}, [sp]; mov x10, #64; ld1 {v0.2d}, [sp], x10
  branches:
    frame: hotspot.blob
    asm:
      x86_64: |
        push %rax; xor %eax, %eax
        jz 1f; ud2
        1: jz 2f; hlt
        2: jz 4f; int3
        3: pop %rax; jmp 5f
        4: jz 3b; ud2
        5:
      aarch64: |
        sub sp, sp, #16; cmp xzr, xzr
        b.eq 1f; brk #0
        1: cbz xzr, 2f; udf #0
        2: tbz xzr, #33, 4f; hlt #0
        3: add sp, sp, #16; b 6f
        4: b 5f; brk #0
        5: tbz xzr, #0, 3b; brk #0
        6:
