about: A local is overwritten, which no walk needs, so every one must be exact.
arch: x86_64
functions:
  main:   {size: 32, saves: 2, calls: middle}
  middle: {frame: sp, size: 64, saves: 3, calls: inner}
  inner:  {saves: 1, calls: leaf}
  leaf:   {frame: leaf}
stop: leaf
damage: {set: middle.sp+24, to: leaf}
