about: A return address points into another function.
functions:
  main:   {size: 32, saves: 2, calls: middle}
  middle: {frame: sp, size: 64, saves: 3, calls: inner}
  inner:  {saves: 1, calls: leaf}
  leaf:   {frame: leaf}
damage: {set: inner.return_address, to: inner+8}
known:
  - in: inner
    unwinder: libgcc
    arch: [x86_64, aarch64]
    diagnosis: wild read
    why: It checks no address before it reads it.
  - in: inner
    unwinder: [libdw, libdw:inlined, libgcc]
    arch: riscv64
    diagnosis: loop
    why: >-
      It never checks that a step makes progress. The rule at the decoy keeps ra, so each step
      repeats the last a little higher, for ever.
