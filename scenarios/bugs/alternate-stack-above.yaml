about: The handler's stack lies above the thread's, so sp falls on the way out of the signal frame.
origin: https://github.com/dotnet/runtime/pull/127071
functions:
  main:    {calls: work}
  work:    {}
  handler: {}
signal: {at: work.body, handler: handler, stack: above}
stop: handler
expect: {frames: [handler, sigreturn, work, main, _start]}
known:
  - in: sigreturn
    unwinder: broken:sp-must-grow
    diagnosis: stopped early
    why: It takes any fall in sp for a corrupt stack.
  - in: handler
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
