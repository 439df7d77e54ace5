about: The handler runs on an alternate stack above the thread's, so sp falls on the way out.
functions:
  main:    {saves: 2, calls: work}
  work:    {frame: sp, size: 64, saves: 1}
  handler: {calls: helper}
  helper:  {frame: leaf}
signal: {at: every, handler: handler, stack: above}
