about: A stack of thousands of frames, which is more than 64 KiB of it.
stop: leaf@1
functions:
  main:  {calls: outer}
  outer: {frame: sp, size: 40, saves: 1, recurse: 1200, calls: inner}
  inner: {recurse: 1000, calls: leaf}
  leaf:  {frame: leaf}
