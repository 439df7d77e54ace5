about: Codes that only assembly has. An allocation with its top bit set, and saves of scratch registers.
arch: x86_64
functions:
  main: {frame: win64, saves: 18, calls: [vast, scratch]}
  vast:
    asm: |
      push %rbx
      .seh_pushreg %rbx
      mov $0x80000008, %ebx
      sub %rbx, %rsp
      .seh_stackalloc 0x80000008
      .seh_endprologue
      add %rbx, %rsp
      pop %rbx
      ret
  scratch:
    asm: |
      push %rax; .seh_pushreg %rax
      push %rcx; .seh_pushreg %rcx
      push %rdx; .seh_pushreg %rdx
      push %r8;  .seh_pushreg %r8
      push %r9;  .seh_pushreg %r9
      push %r10; .seh_pushreg %r10
      push %r11; .seh_pushreg %r11
      push %rbx; .seh_pushreg %rbx
      push %rbp; .seh_pushreg %rbp
      push %rsi; .seh_pushreg %rsi
      push %rdi; .seh_pushreg %rdi
      push %r12; .seh_pushreg %r12
      push %r13; .seh_pushreg %r13
      push %r14; .seh_pushreg %r14
      push %r15; .seh_pushreg %r15
      sub $32, %rsp;          .seh_stackalloc 32
      movaps %xmm0, (%rsp);   .seh_savexmm %xmm0, 0
      movaps %xmm5, 16(%rsp); .seh_savexmm %xmm5, 16
      .seh_endprologue
      xor %ebx, %ebx
      add $32, %rsp
      pop %r15; pop %r14; pop %r13; pop %r12; pop %rdi; pop %rsi; pop %rbp; pop %rbx
      pop %r11; pop %r10; pop %r9; pop %r8; pop %rdx; pop %rcx; pop %rax
      ret
expect: full
