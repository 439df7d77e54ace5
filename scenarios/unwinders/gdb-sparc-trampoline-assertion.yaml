about: The guest stops in the signal trampoline, after a handler that changed %i1.
arch: sparcv9
functions:
  main:    {calls: work}
  work:    {}
  handler: {}
signal: {at: work.body@1, handler: handler}
stop: sigreturn+0x4
known:
  - in: sigreturn
    unwinder: gdb
    verdict: crash
    why: Reading the context through %o1 fails, and frame 0 then fails compute_frame_id()'s assertion.
