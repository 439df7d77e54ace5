about: Recursion overflows the stack, and the handler runs on another.
stack: {size: 16384}
functions:
  main:    {calls: descend}
  descend: {size: 256, saves: 2, recurse: 1000}
  handler: {}
signal: {at: fault, handler: handler, stack: below}
known:
  - in: descend
    unwinder: [libdw, libdw:inlined]
    arch: sparcv9
    verdict: cut_short
    why: It reads a window that was never spilled from its save area.
  - in: descend
    unwinder: libgcc
    arch: sparcv9
    diagnosis: wild read
    why: It reads a window that was never spilled from its save area. That is in the guard page.
  - in: handler
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
  - in: sigreturn
    unwinder: gdb
    arch: sparcv9
    verdict: crash
    why: It cannot read the context through %o1, and fails an assertion.
  - in: sigreturn
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It reads a window that was never spilled from its save area. That is in the guard page.
