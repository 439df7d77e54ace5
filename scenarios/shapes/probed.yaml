about: Frames of several pages, stopped in the middle of their stack probes.
functions:
  main:  {size: 10000, saves: 2, calls: fixed}
  fixed: {frame: sp, size: 70000, saves: 2, calls: leaf}
  leaf:  {frame: leaf}
