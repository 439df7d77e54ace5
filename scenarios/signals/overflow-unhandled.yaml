about: The state that a core file shows after an overflow by frames with no locals.
stack: {size: 8192}
functions:
  main:    {calls: descend}
  descend: {recurse: 2000}
stop: fault
known:
  - in: descend
    unwinder: [libdw, libdw:inlined]
    arch: sparcv9
    verdict: cut_short
    why: It reads a window that was never spilled from its save area.
  - in: descend
    unwinder: libgcc
    arch: sparcv9
    diagnosis: wild read
    why: It reads a window that was never spilled from its save area.
