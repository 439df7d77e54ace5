about: Jumps within a function, and instructions that begin as an epilog's do.
arch: x86_64
functions:
  main:   {frame: win64, saves: 3, calls: [plain, framed, pushes]}
  plain:  &frame {frame: win64, saves: 2, size: 24, win64_dialect: false_epilogs}
  framed: {<<: *frame, frame_register: rbp}
  pushes: {<<: *frame, size: 0}
expect: full
