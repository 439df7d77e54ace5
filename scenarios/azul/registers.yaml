about: Locals in registers are found in the frame of the stub that saves them, once it has.
arch: x86_64
functions:
  main:
    frame: azul.c2
    locals:
      - {name: cart, type: reference, register: true}
      - {name: count, register: true}
      - spilled
    calls: inner
  inner: {frame: azul.c1, locals: [{name: cents, type: long, register: true}], calls: leaf}
  leaf: {frame: azul.interpreted, locals: [x]}
expect: honest
