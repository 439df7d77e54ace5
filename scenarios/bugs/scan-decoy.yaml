about: A frame with no FDE and no frame pointer holds a pointer to its module's data.
origin: https://github.com/getsentry/symbolic/pull/904
arch: x86_64
functions:
  main: {calls: opaque}
  opaque:
    unwind_info: none
    asm: "push $decoy; busy: pop %rax; ret; .data; decoy: .quad 0"
stop: opaque.busy
expect: {frames: [opaque, main, _start]}
known:
  - {in: opaque, blame: missing, diagnosis: stopped early,
     why: Only a scan of the stack can find the caller.}
  - {in: opaque, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - {in: opaque, unwinder: broken:credulous-scan, diagnosis: frame invented,
     why: It accepts an address that is in no function and does not mark it as a guess.}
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
