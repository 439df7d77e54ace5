about: One frame cannot be read.
functions:
  main:   {size: 32, saves: 2, calls: middle}
  middle: {frame: sp, size: 64, saves: 3, calls: inner}
  inner:  {saves: 1, calls: leaf}
  leaf:   {frame: leaf}
damage: {unreadable: middle}
known:
  - in: middle
    unwinder: [libdw, libdw:inlined]
    verdict: cut_short
    why: A return address that it cannot recover ends the walk, with no error.
  - in: middle
    unwinder: libgcc
    diagnosis: wild read
    why: It checks no address before it reads it.
  - in: main
    unwinder: [libdw, libdw:inlined]
    arch: riscv64
    verdict: cut_short
    why: >-
      A return address that it cannot recover ends the walk, with no error. Here it lacks the CFA,
      as ra is restored before s0.
  - in: main
    unwinder: libgcc
    arch: riscv64
    diagnosis: wild read
    why: It checks no address before it reads it.
