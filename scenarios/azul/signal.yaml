about: A profiler's signal lands on every instruction, even while the stub is saving registers.
arch: x86_64
functions:
  main: {frame: azul.c2, locals: [{name: count, register: true}], calls: step}
  step: {frame: azul.interpreted, locals: [i], calls: copy}
  copy: {frame: leaf}
  sample: {frame: leaf}
signal: {at: [register_stub, step, to_copy], handler: sample}
