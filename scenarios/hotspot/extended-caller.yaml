about: >-
  Adapters and the interpreter move their caller's sp. A compiled frame's size and locals count
  from where it was before.
functions:
  main:  {calls: outer}
  outer: {frame: hotspot.compiled, locals: [{name: kept, type: long}], calls: odd}
  odd:   {frame: hotspot.interpreted, locals: [a, b, c], calls: inner}
  inner: {frame: hotspot.compiled, locals: [x], calls: even}
  even:  {frame: hotspot.interpreted, locals: [a, b], calls: leaf}
  leaf:  {frame: hotspot.compiled}
