about: A callee returns past a word that follows the call, as in SPARC's way of returning a struct.
arch: sparcv9
functions:
  main: {calls: f}
  f: {asm: "mov %o7, %g2; .cfi_register 15, 2; call g; nop; unimp 0; jmp %g2+8; nop"}
  g: {asm: "jmp %o7+12; nop"}
stop: f
expect: {frames: [f, main, _start]}
