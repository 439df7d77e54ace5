about: A call ends its function, so the return address lies in a neighbour with another frame size.
functions:
  main:      {calls: fail}
  fail:      {frame: sp, size: 48, saves: 2, noreturn_call: die}
  neighbour: {frame: leaf}
  die:       {size: 16}
