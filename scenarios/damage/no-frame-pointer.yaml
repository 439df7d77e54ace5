about: The sample did not capture the frame pointer.
functions:
  main:   {size: 32, saves: 2, calls: middle}
  middle: {frame: sp, size: 64, saves: 3, calls: inner}
  inner:  {saves: 1, calls: leaf}
  leaf:   {frame: leaf}
damage: {withhold: fp}
known:
  - in: [main, inner]
    unwinder: [libdw, libdw:inlined]
    arch: [x86_64, riscv64, arm]
    verdict: cut_short
    why: A return address that it cannot recover ends the walk, with no error.
