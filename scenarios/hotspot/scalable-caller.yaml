about: The vector length must be carried across Java frames, to a C frame whose size depends on it.
arch: aarch64
vector_length: 512
stop: [leaf, top]
functions:
  main:  {frame: scalable, calls: run}
  run:   {frame: hotspot.compiled, calls: visit}
  visit: {frame: scalable, calls: leaf}
  leaf:  {frame: hotspot.interpreted, calls: top}
  top:   {}
