about: A step of the bytecode map spans more than 255 bytes of code, and as many bytecodes.
arch: x86_64
stop: leaf
functions:
  main:
    frame: jikes.baseline
    bci: 12480
    locals: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z]
    calls: [leaf, leaf]
  leaf: {frame: jikes.baseline}
