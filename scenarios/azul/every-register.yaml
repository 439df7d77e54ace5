about: More locals ask for a register than there are, and the method is stopped at its call.
arch: x86_64
stop: [calls, leaf]
functions:
  main:
    frame: azul.c2
    locals:
      - {name: a, register: true}
      - {name: b, register: true}
      - {name: c, register: true}
      - {name: d, register: true}
      - {name: e, register: true}
      - {name: f, register: true}
      - {name: g, register: true}
      - {name: h, register: true}
      - {name: i, register: true}
      - {name: j, register: true}
    calls: leaf
  leaf: {frame: azul.interpreted}
