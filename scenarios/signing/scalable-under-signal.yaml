about: A scalable, signed frame is interrupted at every instruction. The handler is scalable too.
vector_length: 512
functions:
  main:    {calls: spill}
  spill:   {frame: scalable, sign: b, saves: 2, calls: emit}
  emit:    {frame: leaf}
  handler: {frame: scalable}
signal: {at: [spill, emit], handler: handler}
stop: handler.body
known:
  - in: spill
    unwinder: libdw
    blame: unwinder
    why: libdw 0.188 leaves the signature in, and has VG in frame 0 only.
