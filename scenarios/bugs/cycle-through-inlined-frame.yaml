about: Frame 0 is in an inlined function, and its rule leads back to itself.
origin: https://git.ipfire.org/cgi-bin/gitweb.cgi?a=commit&h=fbd747b6a406beff96cc1d3767165aa3f5514a60&p=thirdparty%2Fbinutils-gdb.git
arch: aarch64
functions:
  main:   {calls: normal}
  normal: {inlined: inline_function, unwind_info: {bytes: "00"}, calls: [leaf, leaf]}
  leaf:   {frame: leaf}
stop: normal+0x1c
expect: honest
known:
  - in: normal
    unwinder: broken:cycle-misses-frame-0
    diagnosis: frame repeated
    why: Frame 0 is not among the frames that a new one is compared with.
  - in: normal
    unwinder: [libdw, libdw:inlined]
    diagnosis: loop
    why: It never checks that a step makes progress.
  - in: normal
    unwinder: libgcc
    diagnosis: loop
    why: It never checks that a step makes progress.
