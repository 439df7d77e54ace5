about: A control. From a handler's stack below the thread's, sp grows at every step.
origin: https://github.com/dotnet/runtime/pull/127071
functions:
  main:    {calls: work}
  work:    {}
  handler: {}
signal: {at: work.body, handler: handler, stack: below}
stop: handler
expect: {frames: [handler, sigreturn, work, main, _start]}
known:
  - in: handler
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
