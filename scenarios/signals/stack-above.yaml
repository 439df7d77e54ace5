about: The handler runs on an alternate stack above the thread's, so sp falls on the way out.
functions:
  main:    {saves: 2, calls: work}
  work:    {frame: sp, size: 64, saves: 1, calls: helper}
  handler: {calls: helper}
  helper:  {frame: leaf}
signal: {at: [work+0, calls, helper+0], handler: handler, stack: above}
known:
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
