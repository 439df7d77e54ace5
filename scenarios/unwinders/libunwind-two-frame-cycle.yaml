about: A saved frame pointer points at its own frame, which makes a cycle of two frames.
arch: x86_64
functions:
  main:   {calls: middle}
  middle: {frame: sp, calls: inner}
  inner:  {}
damage: {set: inner.frame_pointer, to: inner.fp}
stop: inner+4
known:
  - in: main
    unwinder: [libunwind, libunwind:cached, libunwind:local, libdw, libdw:inlined]
    diagnosis: loop
    why: >-
      It follows a cycle of two frames for ever. libunwind compares a frame only with the one just
      before it, and libdw with none.
  - in: main
    unwinder: libgcc
    diagnosis: loop
    why: It never checks that a step makes progress.
