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
