about: A function that leaves rbp alone calls a null pointer.
arch: x86_64
functions:
  main: {calls: f}
  f:    {asm: "push %rax; .cfi_def_cfa_offset 16; xor %eax, %eax; call *%rax"}
stop: fault
known:
  - {in: sub_0, blame: missing, why: No table covers address 0.}
  - in: sub_0
    unwinder: [libunwind, libunwind:cached]
    diagnosis: wrong register
    why: >
      Its repair for a call to a bad address finds the caller, but takes the value of rbp for the
      address where rbp is saved.
