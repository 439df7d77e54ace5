about: The handler runs on an alternate stack far below the thread's.
functions:
  main:    {saves: 2, calls: work}
  work:    {frame: sp, size: 64, saves: 1}
  handler: {calls: helper}
  helper:  {frame: leaf}
signal: {at: every, handler: handler, stack: below}
