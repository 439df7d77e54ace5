about: The poll at a method's return finds a safepoint pending, and takes its slow path.
arch: [x86_64, aarch64]
functions:
  main:  {calls: run}
  run:   {frame: hotspot.interpreted, calls: outer}
  outer: {frame: hotspot.compiled, size: 600, with: {safepoint: true}, calls: inner}
  inner: {frame: hotspot.compiled, with: {safepoint: true}}
