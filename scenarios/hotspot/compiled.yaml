about: Each prologue that C1 and C2 write. Only one of these keeps a frame pointer.
functions:
  main:    {calls: small}
  small:   {frame: hotspot.compiled, calls: tiered}
  tiered:  {frame: hotspot.compiled, size: 64, with: {compiler: c1}, calls: large}
  large:   {frame: hotspot.compiled, size: 600, calls: huge}
  huge:    {frame: hotspot.compiled, size: 10000, calls: chained}
  chained: {frame: hotspot.compiled, with: {frame_pointer: true}, calls: [leaf, loop]}
  leaf:    {frame: hotspot.compiled}
  loop:    {frame: hotspot.compiled, with: {osr: true}}
