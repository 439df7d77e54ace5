about: Probes in frames that also move or round the stack pointer.
functions:
  main:    {frame: alloca, size: 20000, saves: 3, record: top, calls: aligned}
  aligned: {frame: realign, size: 20000, saves: 3, record: top, calls: inner}
  inner:   {frame: sp}
