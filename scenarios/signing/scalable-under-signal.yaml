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
    unwinder: [libdw, libdw:inlined]
    diagnosis: signature bits left in
    why: It leaves the signature bits in return addresses.
  - in: spill
    unwinder: [libdw, libdw:inlined]
    verdict: cut_short
    blame: unwinder
    why: It loses VG above frame 0, so the walk ends at a scalable frame.
