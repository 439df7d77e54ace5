about: A leaf has no table entry, as is common in hand-written assembly.
functions:
  main:   {calls: middle}
  middle: {size: 32, calls: leaf}
  leaf:   {frame: leaf, unwind_info: none}
known:
  - {in: leaf, blame: missing, diagnosis: stopped early,
     why: The frame pointer still belongs to the leaf's caller.}
  - {in: leaf, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - in: leaf
    unwinder: [libdw, libdw:inlined]
    arch: x86_64
    diagnosis: caller skipped
    why: It follows rbp, and does not say that it is a guess.
  - in: leaf
    unwinder: [libdw, libdw:inlined]
    arch: aarch64
    diagnosis: wrong sp
    why: It goes by x29 and x30, and does not say that it is a guess.
  - in: leaf
    unwinder: [libunwind, libunwind:cached]
    diagnosis: caller skipped
    why: It follows rbp, and does not say that it is a guess.
