about: Each callee saves fewer registers than its caller, so their values lie in several frames.
functions:
  main:   {saves: 5, calls: middle}
  middle: {frame: sp, saves: 3, calls: inner}
  inner:  {saves: 1}
