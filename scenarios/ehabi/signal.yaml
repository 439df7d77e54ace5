about: glibc's trampoline pops r0 to r15. Nothing else marks a signal frame.
arch: arm
modules:
  program: {unwind_info: ehabi}
signal: {at: every, handler: handler, trampoline: linux}
stop: handler.body
functions:
  main:    {frame: alloca, calls: [inner, bare]}
  inner:   {frame: sp, size: 32, saves: 10, thumb: true, sp_rule: saved}
  bare:    {frame: leaf}
  handler: {frame: sp, saves: 10}
known:
  - in: handler
    unwinder: gdb
    verdict: wrong
    why: On ARM it guesses frame 0 from the code, even where .ARM.exidx is right.
