about: The state that a core file shows after an overflow by frames with no locals.
stack: {size: 8192}
functions:
  main:    {calls: descend}
  descend: {recurse: 1000}
stop: fault
known:
  - in: descend
    unwinder: libdw
    arch: sparcv9
    verdict: cut_short
    why: It reads save areas, and cannot be told of a window that was never spilled.
