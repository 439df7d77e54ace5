about: Saves that come after the prolog, in entries that are chained to it.
arch: x86_64
functions:
  main:   {frame: win64, saves: 4, calls: middle}
  middle: {frame: win64, saves: 4, save_by: chain, size: 64, calls: inner}
  inner:  {frame: win64, saves: [rbx, rsi, xmm9], save_by: chain, frame_register: r13, frame_offset: 16,
           recurse: 1}
expect: full
