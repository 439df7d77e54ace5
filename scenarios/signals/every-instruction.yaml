about: A signal lands on every instruction of every shape, delay slots included.
functions:
  main:    {size: 32, saves: 2, calls: [sized, aligned]}
  sized:   {frame: sp, size: 8192, saves: 3, tail_call: growing}
  growing: {frame: alloca, recurse: 1}
  aligned: {frame: realign, saves: 2, calls: leaf}
  leaf:    {frame: leaf}
  handler: {frame: sp, saves: 2, calls: leaf}
signal: {at: every, handler: handler}
stop: [handler+0, calls]
known:
  - in: handler
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
