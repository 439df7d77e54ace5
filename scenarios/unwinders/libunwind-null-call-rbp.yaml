about: A function that leaves rbp alone calls a null pointer.
arch: x86_64
functions:
  main: {calls: f}
  f:    {asm: "push %rax; .cfi_def_cfa_offset 16; xor %eax, %eax; call *%rax"}
stop: fault
known:
  - {in: sub_0, blame: missing, diagnosis: stopped early, why: No table covers address 0.}
  - {in: sub_0, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - in: sub_0
    unwinder: [libunwind, libunwind:cached, libunwind:local]
    diagnosis: wrong register
    why: >-
      It finds the caller of a null pointer, and takes rbp for where rbp is saved. This is its
      repair for a call to a bad address.
  - in: sub_0
    unwinder: [libdw, libdw:inlined]
    diagnosis: caller skipped
    why: It follows rbp, and does not say that it is a guess.
