about: A handler recurses in full, though it interrupts another recursion half way.
functions:
  main:    {recurse: 3}
  handler: {recurse: 2, calls: probe}
  probe:   {frame: leaf}
signal: {at: main@3, handler: handler}
stop: probe
expect: {frames: [probe, handler, handler, handler, sigreturn, main, main, main, _start]}
