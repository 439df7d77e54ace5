about: A frameless leaf faults, and only the signal frame has the x30 that leads to its caller.
origin: https://github.com/llvm/llvm-project/pull/138805
arch: aarch64
functions:
  main:    {calls: leaf}
  leaf:    {asm: "mov x0, #0; ldr x0, [x0]; ret"}
  handler: {}
signal: {at: fault, handler: handler}
stop: handler
expect: {frames: [handler, sigreturn, leaf, main, _start]}
known:
  - in: leaf
    unwinder: broken:signal-drops-link-register
    diagnosis: stopped early
    why: The leaf has no rule for x30, and it trusts that register in frame 0 only.
