about: As a profiler does, each walk starts from the registers that the signal saved.
functions:
  main:    {saves: 3, calls: work}
  work:    {frame: sp, size: 256, saves: 2, calls: leaf}
  leaf:    {frame: leaf}
  handler: {size: 512}
signal: {at: every, handler: handler, walk_from: context}
stop: handler+0
