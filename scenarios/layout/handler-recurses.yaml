about: A handler recurses in full, though it interrupts another recursion half way.
functions:
  main:    {recurse: 3}
  handler: {recurse: 2, calls: probe}
  probe:   {frame: leaf}
signal: {at: main@3, handler: handler}
stop: probe
expect: {frames: [probe, handler, handler, handler, sigreturn, main, main, main, _start]}
known:
  - in: handler
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
