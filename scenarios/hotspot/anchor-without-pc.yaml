about: A stub's anchor has no pc, which is then the word under its sp.
arch: aarch64
stop: work.body
functions:
  run: {frame: hotspot.compiled, calls: stub}
  stub:
    frame: hotspot.blob
    asm: |
      stp x29, x30, [sp, #-16]!
      mov x11, sp
      adr x10, 1f
      stp xzr, x10, [sp, #-16]!
      str x11, [x28, #656]    // The anchor's sp.
      bl work
      add sp, sp, #16
      1: str xzr, [x28, #656]
      ldp x29, x30, [sp], #16
  work: {frame: sp, size: 24}
