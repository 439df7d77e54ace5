about: Any read may fail. Only the fp can be lost without ending the walk.
arch: [x86_64, aarch64]
modules:
  program: {unwind_info: sframe}
damage: {unreadable: every}
stop: leaf
functions:
  main:   {frame: alloca, calls: middle}
  middle: {frame: realign, calls: inner}
  inner:  {frame: sp, saves: fp, calls: leaf}
  leaf:   {frame: leaf}
