about: The polls at a method's return and in its loop find a safepoint pending.
arch: [x86_64, aarch64]
functions:
  main:  {calls: run}
  run:   {frame: hotspot.interpreted, calls: outer}
  outer: {frame: hotspot.compiled, size: 600, with: {safepoint: true}, calls: inner}
  inner: {frame: hotspot.compiled, with: {safepoint: true, loop_safepoint: true}, locals: [i]}
