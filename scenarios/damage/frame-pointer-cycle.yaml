about: A saved frame pointer points at its own frame.
functions:
  main:   {size: 32, saves: 2, calls: middle}
  middle: {frame: sp, size: 64, saves: 3, calls: inner}
  inner:  {saves: 1, calls: leaf}
  leaf:   {frame: leaf}
damage: {set: inner.frame_pointer, to: inner.fp}
known:
  - in: [main, leaf]
    unwinder: libgcc
    arch: arm
    diagnosis: loop
    why: It never checks that a step makes progress.
  - in: main
    unwinder: [libdw, libdw:inlined]
    arch: arm
    diagnosis: loop
    why: It never checks that a step makes progress.
