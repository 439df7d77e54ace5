about: Extended frames whose register windows have not been spilled.
arch: sparcv9
windows: live
functions:
  main:  {calls: run}
  run:   {frame: hotspot.interpreted, locals: [a, b, c], recurse: 8, calls: inner}
  inner: {frame: hotspot.compiled, locals: [{name: x, register: true}], calls: leaf}
  leaf:  {frame: hotspot.interpreted, locals: [a]}
