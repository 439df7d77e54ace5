about: A loop leaves the interpreter for compiled code, and method handles are linked under a deoptimised caller.
arch: [x86_64, aarch64]
functions:
  main:   {calls: run}
  run:    {frame: hotspot.interpreted, with: {operands: 1, vm: jdk25}, calls: loop}
  loop:   {frame: hotspot.osr, locals: [i], tail_call: hot}
  hot:    {frame: hotspot.deoptimised, with: {osr: true}, inlined: [{}], calls: [link, link]}
  link:   {frame: hotspot.linker, tail_call: target}
  target: {frame: hotspot.interpreted}
