about: A signal handler reuses the register in which it was given the signal frame's address.
arch: sparcv9
functions:
  main:    {calls: work}
  work:    {}
  handler: {}
signal: {at: work.body@1, handler: handler}
stop: handler.body
known:
  - in: handler
    unwinder: gdb
    verdict: gave_up
    why: >-
      It finds the signal's context through %o1, which the handler has changed.
      sparc64_linux_sigframe_init() finds the context through %o1, which is the handler's %i1.
