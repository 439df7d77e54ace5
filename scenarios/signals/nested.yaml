about: A second signal lands on every instruction of the first one's handler and trampoline.
functions:
  main:  {saves: 2, calls: work}
  work:  {frame: leaf}
  outer: {size: 16, saves: 1}
  inner: {frame: leaf}
signal:
  - {at: work+0, handler: outer}
  - {at: every, handler: inner}
known:
  - in: [outer, sigreturn]
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
