about: Codes that only assembly has. A vast allocation, scratch registers, saves after alloca.
arch: x86_64
functions:
  main: {frame: win64, saves: 18, calls: [vast, scratch, late_save, switches, pushless]}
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
  late_save:
    asm: |
      push %rbp;      .seh_pushreg %rbp
      sub $16, %rsp;  .seh_stackalloc 16
      mov %rsp, %rbp; .seh_setframe %rbp, 0
      .seh_endprologue
      sub $64, %rsp
      .seh_startchained
      mov %rbx, (%rbp);  .seh_savereg %rbx, 0
      mov %rsi, 8(%rbp); .seh_savereg %rsi, 8
      .seh_endprologue
      xor %ebx, %ebx
      mov (%rbp), %rbx
      .seh_endchained
      lea 16(%rbp), %rsp
      pop %rbp
      ret
  switches:
    # The byte before each jump is close to that of `pop %rbx`, and the `lea` has an SIB byte.
    asm: |
      push %rbx; .seh_pushreg %rbx
      push %r12; .seh_pushreg %r12
      mov %rsp, %r12; .seh_setframe %r12, 0
      .seh_endprologue
      lea table(%rip), %rax
      mov $0x5e, %cl;           jmp *(%rax)
      1: add $8, %rax
      mov $0x13, %cl;           jmp *(%rax)
      2: .byte 0x49, 0x8d, 0x64, 0x24, 0x00   # lea 0(%r12), %rsp
      pop %r12
      pop %rbx
      ret
      .data
      table: .quad 1b, 2b
  pushless:
    asm: |
      sub $24, %rsp; .seh_stackalloc 24
      .seh_endprologue
      lea table(%rip), %rcx
      mov $0x59, %al;  jmp *(%rcx)
      1: add $8, %rcx; jmp *(%rcx)
      2: add $24, %rsp
      ret
      .data
      table: .quad 1b, 2b
expect: full
