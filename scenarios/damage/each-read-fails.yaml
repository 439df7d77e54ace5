about: One walk with the first read failed, one with the second, and so on.
functions:
  main:   {size: 32, saves: 2, calls: middle}
  middle: {frame: sp, size: 64, saves: 3, calls: inner}
  inner:  {saves: 1, calls: leaf}
  leaf:   {frame: leaf}
damage: {unreadable: every}
known:
  - &ends
    in: [main, middle]
    unwinder: [libdw, libdw:inlined]
    verdict: cut_short
    why: A return address that it cannot recover ends the walk, with no error.
  - {<<: *ends, in: inner, arch: [x86_64, aarch64, riscv64, arm]}
  - {<<: *ends, in: leaf, arch: x86_64}
  - in: [_start, main, middle, inner, leaf]
    unwinder: libgcc
    diagnosis: wild read
    why: It checks no address before it reads it.
  - in: [main, middle, inner, leaf]
    unwinder: gdb
    arch: x86_64
    diagnosis: frame repeated
    why: If it cannot read the code, it unwinds an x86_64 `ret` as i386 code.
  - in: [_start, main, middle, inner]
    unwinder: gdb
    arch: [aarch64, arm]
    verdict: wrong
    why: When a read of the code at the pc fails, it takes the frame for a stub's and ignores the table.
