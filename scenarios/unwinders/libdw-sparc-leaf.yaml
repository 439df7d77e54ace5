about: A SPARC leaf that moves sp without opening a window, as gcc writes one with a local array.
arch: sparcv9
functions:
  main: {calls: leaf}
  leaf: {frame: leaf, size: 64}
known:
  - in: leaf
    unwinder: [libdw, libdw:inlined]
    diagnosis: wrong sp
    blame: unwinder
    why: >-
      The caller of a SPARC leaf that moves sp gets the leaf's sp. The table gives the right CFA,
      but libdw's default rules mark every register, %sp included, as unchanged.
