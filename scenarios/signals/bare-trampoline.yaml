about: The trampoline has no CFI, as in the AArch64 vDSO, so an unwinder must know its code.
functions:
  main:    {calls: work}
  work:    {frame: sp, saves: 2}
  handler: {}
signal: {at: work, handler: handler, trampoline: none}
known:
  - {in: sigreturn, blame: missing, diagnosis: stopped early,
     why: The trampoline has no table entry.}
  - {in: sigreturn, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - in: sigreturn
    unwinder: libgcc
    arch: [aarch64, riscv64]
    diagnosis: wild read
    why: It looks for a signal frame at the CFA, which is not the sp just beneath another signal.
  - in: handler
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
  - in: sigreturn
    unwinder: gdb
    arch: sparcv9
    verdict: crash
    why: It cannot read the context through %o1, and fails an assertion.
  - in: sigreturn
    unwinder: [libdw, libdw:inlined]
    arch: x86_64
    diagnosis: caller skipped
    why: It follows rbp, and does not say that it is a guess.
  - in: sigreturn
    unwinder: [libdw, libdw:inlined]
    arch: aarch64
    diagnosis: frame invented
    why: It goes by x29 and x30, and does not say that it is a guess.
  - in: sigreturn
    unwinder: [libdw, libdw:inlined]
    arch: aarch64
    diagnosis: frame repeated
    why: It goes by x29 and x30, and does not say that it is a guess.
  - in: sigreturn
    unwinder: [libunwind, libunwind:cached]
    diagnosis: caller skipped
    why: It follows rbp, and does not say that it is a guess.
