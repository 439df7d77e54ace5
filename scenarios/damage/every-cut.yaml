about: The stack is copied, as perf does, and the copy ends at every length that matters.
functions:
  main:   {size: 32, saves: 2, calls: middle}
  middle: {frame: sp, size: 64, saves: 3, calls: inner}
  inner:  {saves: 1, calls: leaf}
  leaf:   {frame: leaf}
damage: {cut: every}
known:
  - &ends
    in: [main, middle]
    unwinder: [libdw, libdw:inlined]
    verdict: cut_short
    why: A return address that it cannot recover ends the walk, with no error.
  - {<<: *ends, in: inner, arch: [x86_64, aarch64, riscv64, arm]}
  - {<<: *ends, in: leaf, arch: x86_64}
  - &unchecked
    in: [main, middle]
    unwinder: libgcc
    diagnosis: wild read
    why: It checks no address before it reads it.
  - {<<: *unchecked, in: inner, arch: [x86_64, aarch64, riscv64, arm]}
  - {<<: *unchecked, in: leaf, arch: x86_64}
