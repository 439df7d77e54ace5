about: A handler recurses in full, though it interrupts another recursion half way.
functions:
  main:    {recurse: 3}
  handler: {recurse: 2, calls: probe}
  probe:   {frame: leaf}
signal: {at: main@3, handler: handler}
stop: probe
expect: {frames: [probe, handler, handler, handler, sigreturn, main, main, main, _start]}
known:
  - in: sigreturn
    unwinder: libgcc
    arch: aarch64
    diagnosis: died
    why: It aborts on a return column of 32, the pc's.
  - in: sigreturn
    unwinder: libgcc
    arch: sparcv9
    diagnosis: wild read
    why: In an expression it gives %sp with the stack bias added.
