about: Frames whose CFA depends on the vector length, here 2048 bits.
vector_length: 2048
functions:
  main:  {frame: scalable, record: top, calls: plain}
  plain: {frame: sp, calls: spill}
  spill: {frame: scalable, size: 40, saves: 3, calls: emit}
  emit:  {frame: leaf}
known:
  - &libdw
    in: spill
    unwinder: [libdw, libdw:inlined]
    verdict: cut_short
    blame: unwinder
    why: It loses VG above frame 0, so the walk ends at a scalable frame.
  - {<<: *libdw, in: main}
