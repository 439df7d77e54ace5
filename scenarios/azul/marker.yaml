about: A long has the very bits of the marker, and a dead one has no marker.
arch: x86_64
functions:
  main:
    frame: azul.interpreted
    locals:
      - {name: bits, type: long, value: 0xfffffffe00000000}
      - after
      - {name: unused, type: double, live: false}
      - {name: last, type: reference}
