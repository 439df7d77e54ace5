about: A control. Without the vector length, the right answer is to give up at the scalable frame.
origin: https://github.com/libunwind/libunwind/pull/423
arch: aarch64
functions:
  main:    {calls: vectors}
  vectors: {frame: scalable, calls: inner}
  inner:   {}
stop: inner
damage: {withhold: vg}
known:
  in: vectors
  unwinder: [libdw, libdw:inlined]
  verdict: cut_short
  why: A return address that it cannot recover ends the walk, with no error.
