about: One function has a frame pointer but no table entry.
functions:
  main:   {calls: middle}
  middle: {unwind_info: none, size: 32, calls: inner}
  inner:  {frame: sp, size: 16}
known:
  - {in: middle, blame: missing, diagnosis: stopped early,
     why: An unwinder must guess or give up here.}
  - {in: middle, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - in: middle
    unwinder: gdb
    arch: [aarch64, riscv64]
    diagnosis: caller skipped
    why: It guesses from the code, and does not say that it is a guess.
  - in: middle
    unwinder: [libdw, libdw:inlined]
    arch: x86_64
    diagnosis: caller skipped
    why: It follows rbp, and does not say that it is a guess.
  - in: middle
    unwinder: [libdw, libdw:inlined]
    arch: aarch64
    diagnosis: frame repeated
    why: It goes by x29 and x30, and does not say that it is a guess.
  - in: middle
    unwinder: [libdw, libdw:inlined]
    arch: aarch64
    diagnosis: wrong sp
    why: It goes by x29 and x30, and does not say that it is a guess.
  - in: middle
    unwinder: [libunwind, libunwind:cached]
    diagnosis: caller skipped
    why: It follows rbp, and does not say that it is a guess.
  - in: middle
    unwinder: [libunwind, libunwind:cached]
    diagnosis: wrong sp
    why: Following rbp, it adds 16 to the old sp, where the caller's sp is rbp + 16.
  - in: middle
    unwinder: gdb
    arch: arm
    diagnosis: frame invented
    why: It guesses from the code, and does not say that it is a guess.
