about: One frame's doubles are popped as VPUSH saves them, and its caller's as FSTMFDX does.
arch: arm
modules: {program: {unwind_info: ehabi}}
functions:
  main: {frame: sp, saves: [d8], calls: f, unwind_info: fstmfdx}
  f:    {frame: sp, saves: [d9], calls: leaf}
  leaf: {frame: leaf}
stop: leaf+4
known:
  - in: main
    unwinder: llvm-libunwind
    verdict: crash
    why: Popping both VPUSH's and FSTMFDX's doubles aborts it (in 22).
