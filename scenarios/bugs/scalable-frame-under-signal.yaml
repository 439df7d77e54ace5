about: A signal interrupts a frame whose size depends on the vector length.
origin: https://github.com/llvm/llvm-project/pull/153565
arch: aarch64
functions:
  main:    {calls: vectors}
  vectors: {frame: scalable}
  handler: {}
signal: {at: vectors.body, handler: handler}
stop: handler
expect: {frames: [handler, sigreturn, vectors, main, _start]}
known:
  - in: vectors
    unwinder: [libdw, libdw:inlined, broken:no-vector-length]
    diagnosis: stopped early
    why: It loses VG above frame 0, so the walk ends at a scalable frame.
