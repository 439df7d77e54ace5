about: A control. Frames that share a pc but not an sp are no loop.
origin: https://github.com/DataDog/ddprof/pull/478
functions:
  main:    {calls: descend}
  descend: {recurse: 2, calls: leaf}
  leaf:    {frame: leaf}
stop: leaf
expect: {frames: [leaf, descend, descend, descend, main, _start]}
known:
  in: descend
  unwinder: broken:pc-must-change
  diagnosis: stopped early
  why: Its cure for the loop looks at the pc alone.
