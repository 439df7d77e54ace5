about: An overrun has replaced a return address. The frames inside it must still be right.
functions:
  main:   {size: 32, saves: 2, calls: middle}
  middle: {frame: sp, size: 64, saves: 3, calls: inner}
  inner:  {saves: 1, calls: leaf}
  leaf:   {frame: leaf}
damage: {set: middle.return_address, to: 0x4141414141414141}
known:
  - in: middle
    unwinder: libgcc
    arch: [x86_64, aarch64, sparcv9, riscv64]
    diagnosis: wild read
    why: It checks no address before it reads it.
