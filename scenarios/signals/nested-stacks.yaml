about: Three signals deep, going from the thread's stack to one above it and then to one below.
functions:
  main:   {calls: work}
  work:   {frame: sp, saves: 2, calls: probe}
  first:  {saves: 1, calls: probe}
  second: {frame: sp, size: 32}
  third:  {frame: leaf}
  probe:  {frame: leaf}
signal:
  - {at: probe+0, handler: first, stack: above}
  - {at: calls, handler: second, stack: above}
  - {at: second, handler: third, stack: below}
known:
  - in: [first, second]
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
