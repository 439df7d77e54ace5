about: A scalable frame is not the innermost.
arch: aarch64
functions:
  main:    {calls: vectors}
  vectors: {frame: scalable, calls: leaf}
  leaf:    {frame: leaf}
known:
  - in: vectors
    unwinder: [libdw, libdw:inlined]
    verdict: cut_short
    blame: unwinder
    why: >-
      It loses VG above frame 0, so the walk ends at a scalable frame. Register 46, VG, has no rule,
      so it is unknown above frame 0 and the CFA cannot be computed.
