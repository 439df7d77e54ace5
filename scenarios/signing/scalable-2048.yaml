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
    why: libdw has VG in frame 0 only, because it drops a register that no rule mentions.
  - {<<: *libdw, in: main}
