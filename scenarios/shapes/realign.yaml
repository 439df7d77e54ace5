about: Frames that round the stack pointer down, entered at different alignments.
functions:
  main:    {calls: [aligned, shift]}
  shift:   {frame: sp, size: 16, calls: aligned}
  aligned: {frame: realign, size: 128, saves: 3, calls: inner}
  inner:   {frame: realign, size: 8}
