about: A function with a frame pointer and locals has no table entry.
arch: x86_64
functions:
  main:   {frame: sp, calls: middle}
  middle: {unwind_info: none, size: 32, calls: leaf}
  leaf:   {frame: leaf}
stop: leaf
