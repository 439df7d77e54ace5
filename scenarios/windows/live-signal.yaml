about: The interrupted window exists only in the signal frame.
arch: sparcv9
windows: live
functions:
  main:    {calls: work}
  work:    {size: 32, calls: leaf}
  leaf:    {frame: leaf}
  handler: {recurse: 8}
signal: {at: [work+0, work+4, calls, leaf+0], handler: handler}
stop: [handler+0, calls, sigreturn]
known:
  - in: handler
    unwinder: [libdw, libdw:inlined]
    arch: sparcv9
    diagnosis: wrong register
    why: It reads a window that was never spilled from its save area.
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
