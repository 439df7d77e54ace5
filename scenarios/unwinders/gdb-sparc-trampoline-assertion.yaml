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
    why: >-
      It cannot read the context through %o1, and fails an assertion. It is compute_frame_id()'s, in
      frame 0.
