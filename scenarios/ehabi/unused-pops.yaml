about: Registers that no caller needs are popped too, and each kind moves the virtual sp by its size.
arch: arm
modules:
  program: {unwind_info: ehabi}
functions:
  main:    {frame: sp, saves: 16, calls: [scratch, wmmx, pac]}
  scratch: {frame: sp, size: 128, unwind_info: scratch_pops}
  wmmx:    {frame: sp, size: 48, unwind_info: wmmx_pops}
  pac:     {frame: sp, size: 8, unwind_info: pac_pop}
known:
  - in: main
    unwinder: gdb
    verdict: wrong
    why: On ARM it guesses frame 0 from the code, even where .ARM.exidx is right.
