about: A function that never returns says that it has lost rbp, which no caller's rule needs.
arch: x86_64
functions:
  main:   {frame: sp, calls: middle}
  middle: {frame: sp, noreturn_call: die}
  die:    {asm: "xor %ebp, %ebp; .cfi_undefined %rbp; xor %edi, %edi; mov $231, %eax; syscall"}
