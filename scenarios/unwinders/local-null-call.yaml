about: A signal interrupts a call through a null pointer.
arch: x86_64
functions:
  main: {calls: f}
  f:    {asm: "push %rax; .cfi_def_cfa_offset 16; xor %eax, %eax; call *%rax"}
stop: fault
known:
  - {in: sub_0, blame: missing, diagnosis: stopped early, why: No table covers address 0.}
  - {in: sub_0, unwinder: [libunwind, libunwind:cached], diagnosis: wrong register}
  - {in: sub_0, unwinder: glibc, why: "backtrace() drops a last pc of 0, even an interrupted one (still in 2.41)."}
  - {in: sub_0, unwinder: [libdw, libdw:inlined], blame: missing, diagnosis: caller skipped}
  - in: sub_0
    unwinder: libunwind:local
    why: After a call through a null pointer, the local walk ends at the trampoline (new by 1.8.3).
      apply_reg_state() takes a pc of 0 for the root, even out of a signal frame.
