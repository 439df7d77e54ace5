about: A signal arrives at a leaf's first instruction, and the function before it has a frame.
arch: arm
functions:
  main:  {calls: outer}
  outer: {frame: sp, size: 16, calls: leaf}
  leaf:  {frame: leaf}
stop: [leaf+0, leaf+4]
known:
  - in: leaf
    unwinder: libunwind:local
    why: On ARM the local walker uses the row before an interrupted instruction (still in 1.8.1).
