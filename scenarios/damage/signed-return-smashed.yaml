about: A signed return address is replaced by a plain one, which points into another function.
arch: aarch64
functions:
  main:   {calls: middle}
  middle: {sign: true, calls: leaf}
  leaf:   {frame: leaf}
stop: leaf
damage: {set: middle.return_address, to: middle+8}
known:
  - in: middle
    unwinder: [libdw, libdw:inlined]
    diagnosis: loop
    why: It never checks that a step makes progress.
  - in: middle
    unwinder: libgcc
    diagnosis: wild read
    why: It checks no address before it reads it.
