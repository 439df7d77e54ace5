about: A smashed return address points into a leaf, whose rule changes neither pc nor sp.
origin: https://github.com/rust-minidump/rust-minidump/issues/428
arch: aarch64
functions:
  main:   {calls: middle}
  middle: {calls: leaf}
  leaf:   {frame: leaf}
stop: leaf
damage: {set: middle.return_address, to: leaf+4}
known:
  - in: middle
    unwinder: [libdw, libdw:inlined, broken:leaf-at-any-depth]
    diagnosis: loop
    why: >-
      It never checks that a step makes progress. An unchanged sp is right for a leaf in frame 0,
      and it allows one in every frame.
  - in: middle
    unwinder: libgcc
    diagnosis: loop
    why: It never checks that a step makes progress.
