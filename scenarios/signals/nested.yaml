about: A second signal lands on every instruction of the first one's handler and trampoline.
functions:
  main:  {saves: 2, calls: work}
  work:  {frame: leaf}
  outer: {size: 16, saves: 1}
  inner: {frame: leaf}
signal:
  - {at: work, handler: outer}
  - {at: every, handler: inner}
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
  - in: [outer, sigreturn]
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
