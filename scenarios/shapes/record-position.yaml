about: On AArch64 the frame record may lie below the locals, as with gcc, or above, as with clang.
functions:
  main:   {record: top, size: 96, saves: 2, calls: bottom}
  bottom: {record: bottom, size: 96, saves: 3, calls: large}
  large:  {record: top, size: 5000, saves: 1, calls: fixed}
  fixed:  {record: top, frame: sp, size: 32, saves: 2}
