about: Doubles are popped from d8 and by range, as VPUSH saves them and as FSTMFDX does.
arch: arm
modules:
  program: {unwind_info: ehabi}
functions:
  main:       {frame: sp, saves: 16, calls: [ranges, old, old_ranges]}
  ranges:     {frame: sp, saves: [d8, d9, d12, d14, d15], unwind_info: long_pops}
  old:        {frame: sp, saves: [d8, d9, d10], unwind_info: fstmfdx}
  old_ranges: {frame: sp, saves: [r4, d9, d14, d15], unwind_info: fstmfdx}
known:
  - in: [main, ranges, old, old_ranges]
    unwinder: gdb
    verdict: wrong
    why: On ARM it guesses frame 0 from the code, even where .ARM.exidx is right.
