about: Saves so far from rsp that their offsets need 32 bits.
arch: x86_64
functions:
  main: {frame: win64, saves: [rbx, xmm6], calls: huge}
  huge: {frame: win64, size: 1048576, saves: [rbx, rsi, xmm6], save_by: move, calls: leaf}
  leaf: {frame: leaf}
expect: full
