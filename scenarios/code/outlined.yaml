about: >-
  Outlined code. A leaf keeps its return address in a scratch register meanwhile or, on RISC-V, the
  call links through t0.
functions:
  main:   {calls: framed}
  framed: {outlined: body, frame: sp, saves: 1, calls: leaf}
  leaf:   {outlined: body, frame: leaf}
