about: >-
  Frames wait in calls that are the first thing their tables describe: at bytecode 0, and at the
  first safepoint of a VM that describes nothing else.
stop: leaf.body
functions:
  read: {frame: hotspot.interpreted, bci: 0, locals: [count], calls: hot}
  hot:
    frame: hotspot.compiled
    with: {scopes: safepoints, values: constant}
    locals:
      - {name: first, register: true}
      - {name: second, register: true}
      - {name: half, type: double, value: 0x3fe0000000000000}
    calls: warm
  warm: {frame: hotspot.compiled, locals: [a], inlined: [{locals: [b]}, {}], calls: leaf}
  leaf: {frame: hotspot.interpreted}
