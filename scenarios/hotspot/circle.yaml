about: An interpreted frame's saved frame pointer leads to itself.
arch: [x86_64, aarch64]
stop: leaf.body
damage: {set: inner.frame_pointer, to: inner.fp}
functions:
  main:  {calls: outer}
  outer: {frame: hotspot.interpreted, calls: inner}
  inner: {frame: hotspot.interpreted, calls: leaf}
  leaf:  {frame: hotspot.interpreted}
