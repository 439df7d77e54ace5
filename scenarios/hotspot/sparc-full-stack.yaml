about: An adapter extends its caller's frame to near the end of the stack, where a wrong bias leads out.
arch: sparcv9
stop: [extend.extended, extend.saved]
functions:
  run: {frame: hotspot.compiled, calls: extend}
  extend:
    frame: hotspot.blob
    blob: MethodHandles adapters
    asm: |
      mov %sp, %o5
      ldx [%g2 + 592], %g1    ! The thread's stack base
      ldx [%g2 + 600], %g4    ! and size.
      sub %g1, %g4, %g1
      add %g1, 512 - 2047, %sp
      extended: save %sp, -176, %sp
      saved: restore %i5, 0, %sp
