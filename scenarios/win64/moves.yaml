about: Registers are saved by mov after the allocation, counted from rsp and from a frame register.
arch: x86_64
functions:
  main:   {frame: win64, saves: 4, calls: middle}
  middle: {frame: win64, saves: 7, save_by: move, frame_register: r14, frame_offset: 32, calls: inner}
  inner:  {frame: win64, saves: 8, save_by: move, size: 24}
expect: full
