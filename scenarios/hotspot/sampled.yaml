about: A profiler's signal lands on every instruction, and the walk starts from its context.
signal: {at: every, handler: sample, walk_from: context}
stop: sample+0x0
functions:
  main:   {calls: run}
  run:    {frame: hotspot.interpreted, locals: [i], calls: hot}
  hot:    {frame: hotspot.deoptimised, inlined: [{locals: [j]}], calls: cold}
  cold:   {frame: hotspot.interpreted, calls: write}
  write:  {frame: leaf}
  sample: {size: 64}
