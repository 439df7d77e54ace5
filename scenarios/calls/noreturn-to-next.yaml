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
    why: The return address is also the next function's entry, whose rule is in the cache.
