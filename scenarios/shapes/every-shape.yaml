about: One stack with a frame of each shape, all saving registers.
functions:
  main:    {saves: 1, calls: aligned}
  aligned: {frame: realign, size: 64, saves: 2, calls: fixed}
  fixed:   {frame: sp, size: 40, saves: 5, calls: dynamic}
  dynamic: {frame: alloca, size: 24, saves: 3, calls: leaf}
  leaf:    {frame: leaf}
