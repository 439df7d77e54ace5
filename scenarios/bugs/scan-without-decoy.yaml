about: A control. With a plain number in the frame, a scan finds the true caller.
origin: https://github.com/getsentry/symbolic/pull/904
arch: x86_64
functions:
  main:   {calls: opaque}
  opaque: {unwind_info: none, asm: "push $7; busy: pop %rax; ret"}
stop: opaque.busy
expect: {frames: [opaque, main, _start]}
known:
  - {in: opaque, blame: missing, diagnosis: stopped early,
     why: Only a scan of the stack can find the caller.}
  - {in: opaque, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - in: opaque
    unwinder: gdb
    diagnosis: frame invented
    why: It guesses from the code, and does not say that it is a guess.
  - in: opaque
    unwinder: [libdw, libdw:inlined]
    diagnosis: caller skipped
    why: It follows rbp, and does not say that it is a guess.
  - in: opaque
    unwinder: [libunwind, libunwind:cached]
    diagnosis: caller skipped
    why: It follows rbp, and does not say that it is a guess.
