about: Three signals deep, going from the thread's stack to one above it and then to one below.
functions:
  main:   {calls: work}
  work:   {frame: sp, saves: 2}
  first:  {saves: 1}
  second: {frame: sp, size: 32}
  third:  {frame: leaf}
signal:
  - {at: work.body, handler: first, stack: above}
  - {at: first.body, handler: second, stack: above}
  - {at: second, handler: third, stack: below}
known:
  - in: [first, second]
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
