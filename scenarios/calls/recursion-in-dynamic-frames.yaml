about: Recursion through frames whose sizes differ from one level to the next.
functions:
  main:    {frame: alloca, saves: 1, recurse: 3, calls: aligned}
  aligned: {frame: realign, size: 24, saves: 2, recurse: 3}
