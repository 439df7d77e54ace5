about: One range of VPUSH may run on from d15 into the upper sixteen.
arch: arm
modules:
  program: {unwind_info: ehabi}
stop: leaf
functions:
  main: {frame: sp, saves: 16, calls: last}
  # pop {d15-d18}; vsp -= 24; pop {r3}; pop {lr}
  last: {frame: sp, saves: [d15], calls: leaf, rare: true, unwind_info: {bytes: c9 f3 45 b1 08 84 00}}
  leaf: {frame: leaf}
