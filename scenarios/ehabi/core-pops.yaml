about: Core registers are popped by count, by mask and one at a time, and the return address into pc.
arch: arm
modules:
  program: {unwind_info: ehabi}
functions:
  main:    {frame: sp, saves: 8, size: 4, calls: [masks, singles, direct, leaf]}
  masks:   {frame: sp, saves: 3, unwind_info: long_pops}
  singles: {frame: sp, saves: 8, unwind_info: single_pops}
  direct:  {frame: sp, saves: [r6, r11], unwind_info: pop_pc}
  leaf:    {frame: leaf, saves: 6}
