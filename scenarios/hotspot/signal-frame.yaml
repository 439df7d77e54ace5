about: A signal lands on every instruction, and the walk goes through its frame.
signal: {at: every, handler: sample}
stop: sample+0x0
functions:
  main:   {calls: run}
  run:    {frame: hotspot.interpreted, locals: [i], calls: hot}
  hot:    {frame: hotspot.deoptimised, inlined: [{locals: [j]}], calls: cold}
  cold:   {frame: hotspot.interpreted, calls: write}
  write:  {frame: leaf}
  sample: {size: 64}
