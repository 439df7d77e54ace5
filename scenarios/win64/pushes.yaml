about: All eight general registers are pushed, at three depths.
arch: x86_64
functions:
  main:   {frame: win64, saves: 8, calls: middle}
  middle: {frame: win64, saves: [rsi, rdi, r15], size: 8, calls: inner}
  inner:  {frame: win64, saves: 8}
expect: full
