about: Saves in the caller's home area come first, and are described once rsp has its last value.
arch: x86_64
functions:
  main: {frame: win64, saves: 8, calls: f}
  f:
    asm: |
      mov %rbx, 8(%rsp)
      mov %rsi, 16(%rsp)
      push %rdi
      .seh_pushreg %rdi
      sub $48, %rsp
      .seh_stackalloc 48
      .seh_savereg %rbx, 64
      .seh_savereg %rsi, 72
      movaps %xmm6, 32(%rsp)
      .seh_savexmm %xmm6, 32
      .seh_endprologue
      .seh_handler leaf, @except, @unwind
      mov $1, %ebx; mov $2, %esi; mov $3, %edi; pcmpeqd %xmm6, %xmm6
      call leaf
      movaps 32(%rsp), %xmm6
      mov 64(%rsp), %rbx
      mov 72(%rsp), %rsi
      add $48, %rsp
      pop %rdi
      ret
  leaf: {frame: leaf}
expect: full
