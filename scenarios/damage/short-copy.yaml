about: Only 128 bytes of stack were copied.
functions:
  main:   {size: 32, saves: 2, calls: middle}
  middle: {frame: sp, size: 64, saves: 3, calls: inner}
  inner:  {saves: 1, calls: leaf}
  leaf:   {frame: leaf}
damage: {cut: 128}
known:
  - &ends
    in: main
    unwinder: [libdw, libdw:inlined]
    verdict: cut_short
    why: A return address that it cannot recover ends the walk, with no error.
  - {<<: *ends, in: middle, arch: [x86_64, sparcv9]}
  - &unchecked
    in: main
    unwinder: libgcc
    diagnosis: wild read
    why: It checks no address before it reads it.
  - {<<: *unchecked, in: middle, arch: [x86_64, sparcv9]}
