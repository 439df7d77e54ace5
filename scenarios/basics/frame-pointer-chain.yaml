about: Every function keeps a frame pointer.
functions:
  main:   {size: 16, calls: middle}
  middle: {size: 48, calls: inner}
  inner:  {size: 32}
