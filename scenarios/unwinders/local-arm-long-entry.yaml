about: An entry of .ARM.extab has the 255 further words that its count allows.
arch: arm
modules: {program: {unwind_info: ehabi}}
functions:
  main: {calls: f}
  f:    {frame: sp, size: 16, unwind_info: longest_entry}
stop: f.body
known:
  - in: f
    unwinder: libunwind:local
    verdict: crash
    why: A long EHABI entry overruns its buffer (still in 1.8.1).
