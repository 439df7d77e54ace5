about: Frames sized at run time, whose frame pointer must be recovered through a callee without one.
functions:
  main:  {frame: alloca, size: 32, saves: 2, calls: inner}
  inner: {frame: alloca, calls: fixed}
  fixed: {frame: sp, size: 16, saves: 4}
