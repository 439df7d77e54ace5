about: Only windows that overflowed are in memory. The other save areas are stale.
arch: sparcv9
windows: live
functions:
  main:    {calls: [descend, descend], dialect: expressions}
  descend: {recurse: 10, calls: leaf}
  leaf:    {frame: leaf}
known:
  - in: [main, descend]
    unwinder: [libdw, libdw:inlined]
    arch: sparcv9
    diagnosis: wrong register
    why: It reads a window that was never spilled from its save area.
