about: A call to the very next instruction is a real call if a function begins there.
functions:
  main: {calls: fail}
  fail: {frame: sp, size: 32, noreturn_call: die}
  die:  {saves: 1, calls: leaf}
  leaf: {frame: leaf}
