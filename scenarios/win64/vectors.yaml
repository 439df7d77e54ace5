about: All 128 bits of xmm6 to xmm15 come back, from whichever frame saved them.
arch: x86_64
functions:
  main:   {frame: win64, saves: 18, calls: middle}
  middle: {frame: win64, saves: [rbx, xmm6, xmm15], frame_register: rbp, frame_offset: 48, calls: inner}
  inner:  {frame: win64, saves: [xmm7, xmm8]}
expect: full
