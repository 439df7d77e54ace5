about: A control. With one walk the cache is cold, and the interrupted pc is looked up as it is.
origin: https://github.com/libunwind/libunwind/pull/1059
functions:
  main:    {size: 128, calls: b}
  a:       {frame: sp, record: top, size: 64, noreturn_call: die}
  b:       {}
  die:     {}
  handler: {}
signal: {at: b+0, handler: handler}
stop: handler+0
expect: {frames: [handler, sigreturn, b, main, _start]}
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
