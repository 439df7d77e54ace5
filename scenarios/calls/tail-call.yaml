about: A tail call replaces its caller's frame.
functions:
  main:   {calls: first}
  first:  {size: 32, saves: 2, tail_call: second}
  second: {frame: sp, size: 64}
