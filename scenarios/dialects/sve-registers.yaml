about: Rules name the SVE registers z8 and z15, which hold the callee-saved d8 and d15.
arch: aarch64
vector_length: 128
functions:
  main: {calls: routine}
  routine:
    asm: |
      stp q8, q15, [sp, #-32]!
      .cfi_def_cfa_offset 32; .cfi_offset 104, -32; .cfi_offset 111, -16
      fmov d8, #1.0; fmov d15, #2.0
      ldp q8, q15, [sp], #32
      .cfi_def_cfa_offset 0; .cfi_restore 104; .cfi_restore 111
      nop
      mov v0.16b, v8.16b; .cfi_register 104, 96
      fmov d8, #1.0
      mov v8.16b, v0.16b; .cfi_restore 104
      ret
known:
  - in: routine
    unwinder: [libdw, libdw:inlined]
    diagnosis: wrong register
    why: A rule for an SVE register is not applied to the V register in it.
