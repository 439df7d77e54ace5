about: A function that never returns says that it has lost rbp, which no caller's rule needs.
arch: x86_64
functions:
  main:   {frame: sp, calls: middle}
  middle: {frame: sp, calls: die}
  die:    {asm: "xor %ebp, %ebp; .cfi_undefined %rbp; xor %edi, %edi; mov $231, %eax; syscall"}
known:
  - in: die
    unwinder: [libunwind, libunwind:cached, libunwind:local]
    verdict: cut_short
    blame: unwinder
    why: >-
      An undefined rbp ends the walk, with no error. unw_step() takes an undefined rbp for the end
      of the stack, though the return address is known.
