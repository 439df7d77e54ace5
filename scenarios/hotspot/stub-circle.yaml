about: In a stub that has no frame size, a saved frame pointer leads to itself.
arch: x86_64
stop: stub.inmost
damage: {set: stub.fp, to: stub.fp}
functions:
  run: {frame: hotspot.compiled, calls: stub}
  stub:
    frame: hotspot.blob
    asm: |
      push %rbp
      mov %rsp, %rbp
      call 1f
      leave
      ret
      1: push %rbp
      mov %rsp, %rbp
      call inmost
      leave
      ret
      inmost: nop
