about: A signal interrupts PE code at every instruction, as a profiler's does under Wine.
arch: x86_64
modules: {profiler.so: }
functions:
  main:    {frame: win64, saves: 2, calls: work}
  work:    {frame: win64, saves: [rbx, rsi, xmm6], frame_register: r12, calls: leaf}
  leaf:    {frame: leaf}
  handler: {frame: leaf, module: profiler.so}
signal: {at: every, handler: handler}
