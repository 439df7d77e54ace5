about: An interpreted frame's window leads to itself.
arch: sparcv9
stop: leaf.body@1
damage: {set: inner.frame_pointer, to: leaf.fp}
functions:
  outer: {frame: hotspot.interpreted, calls: inner}
  inner: {frame: hotspot.interpreted, calls: leaf}
  leaf:  {frame: hotspot.interpreted}
