about: The interrupted window exists only in the signal frame.
arch: sparcv9
windows: live
functions:
  main:    {calls: work}
  work:    {size: 32, calls: leaf}
  leaf:    {frame: leaf}
  handler: {recurse: 8}
signal: {at: every, handler: handler}
stop: [handler+0, calls, sigreturn]
known:
  - in: handler
    unwinder: libdw
    arch: sparcv9
    diagnosis: wrong register
    why: It reads save areas, and cannot be told of a window that was never spilled.
  - in: sigreturn
    unwinder: libgcc
    diagnosis: wild read
    why: In an expression it gives %sp with the stack bias added.
