about: A call to the very next instruction is a real call if a function begins there.
functions:
  main: {calls: fail}
  fail: {frame: sp, size: 32, noreturn_call: die}
  die:  {saves: 1, calls: leaf}
  leaf: {frame: leaf}
known:
  - in: fail
    unwinder: libunwind:cached
    verdict: wrong
    blame: unwinder
    why: With its cache on, it unwinds a function that ends in a call by the next one's rule.
