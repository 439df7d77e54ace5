about: A caller's frame holds two vectors of 128 bits, and its CFA depends on that length.
origin: https://github.com/libunwind/libunwind/pull/423
arch: aarch64
vector_length: 128
functions:
  main:    {calls: vectors}
  vectors: {frame: scalable, calls: inner}
  inner:   {}
stop: inner
expect: {frames: [inner, vectors, main, _start]}
known:
  in: vectors
  unwinder: [libdw, libdw:inlined, broken:no-vector-length]
  diagnosis: stopped early
  why: It loses VG above frame 0, so the walk ends at a scalable frame.
