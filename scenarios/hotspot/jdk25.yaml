about: JDK 25's blobs have offsets for addresses, and its interpreter frames count their way to their stacks.
arch: x86_64
functions:
  main: {calls: run}
  run:  {frame: hotspot.interpreted, with: {vm: jdk25, monitors: 1, operands: 2}, locals: [a, {name: b, type: long}], calls: hot}
  hot:  {frame: hotspot.deoptimised, with: {values: narrow}, locals: [{name: c, type: reference}], inlined: [{}], calls: [warm, write]}
  warm: {frame: hotspot.compiled, with: {compiler: c1, values: constant}, locals: [{type: reference}], calls: cold}
  cold: {frame: hotspot.interpreted, locals: [d], with: {throws: true}}
  write: {}
