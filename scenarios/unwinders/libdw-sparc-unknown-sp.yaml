about: "%i7 is known but %i6 is not."
arch: sparcv9
functions:
  main: {calls: f}
  f:    {}
stop: f.body
damage: {withhold: fp}
known:
  - in: f
    unwinder: [libdw, libdw:inlined]
    diagnosis: wrong sp
    blame: unwinder
    why: >
      The caller's sp is the callee's %i6. handle_cfi() drops a register that it cannot recover,
      and still reports the frame.
