about: The stack pointer is junk.
functions:
  main:   {size: 32, saves: 2, calls: middle}
  middle: {frame: sp, size: 64, saves: 3, calls: inner}
  inner:  {saves: 1, calls: leaf}
  leaf:   {frame: leaf}
damage: {set: sp, to: 0x10}
known:
  - &unchecked
    in: [main, middle, inner]
    unwinder: libgcc
    arch: [x86_64, aarch64, riscv64]
    diagnosis: wild read
    why: It checks no address before it reads it.
  - {<<: *unchecked, in: leaf, arch: x86_64}
  - {<<: *unchecked, in: middle, arch: arm}
