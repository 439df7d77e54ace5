about: JDK 21's blobs and compressed numbers, and an interpreter frame that counts its way to its locals.
arch: x86_64
functions:
  main: {calls: run}
  run:  {frame: hotspot.interpreted, with: {vm: jdk21, monitors: 1, operands: 2}, locals: [a, {name: b, type: long}], calls: hot}
  hot:  {frame: hotspot.deoptimised, with: {values: narrow}, bci: 190, locals: [{name: c, type: reference}], inlined: [{bci: 12480}], calls: warm}
  warm: {frame: hotspot.compiled, with: {compiler: c1, values: constant}, locals: [{type: reference}], calls: cold}
  cold: {frame: hotspot.call_vm, locals: [d], calls: resolve}
  resolve: {}
