about: Each read of a walk through every kind of frame fails in turn.
stop: [call_stub+0x0@1, leaf.body@1]
damage: {unreadable: every}
functions:
  main:   {calls: run}
  run:    {frame: hotspot.interpreted, locals: [a], calls: link}
  link:   {frame: hotspot.linker, tail_call: hot}
  hot:    {frame: hotspot.deoptimised, inlined: [{locals: [b]}], calls: handle}
  handle: {frame: hotspot.linker, tail_call: visit}
  visit:  {frame: hotspot.native, calls: walk}
  walk:   {calls: leaf}
  leaf:   {frame: hotspot.compiled}
