about: A vtable stub, an intrinsic with a frame of its own, and a push inside a compiled method.
arch: [x86_64, aarch64]
functions:
  main: {calls: run}
  run:  {frame: hotspot.interpreted, calls: [hash, copy]}
  hash:
    frame: hotspot.compiled
    locals: [count]
    asm:
      x86_64: |
        pushq 8(%rsp)
        popq 8(%rsp)
      aarch64: |
        stp x0, x1, [sp, #-16]!
        ldp x0, x1, [sp], #16
    calls: [copy, via_size, via_get]
  copy:
    frame: hotspot.blob
    blob: StubRoutines (2)
    asm:
      x86_64: |
        push %rbp
        mov %rsp, %rbp
        push %rbx
        pop %rbx
        leave
        ret
      aarch64: |
        stp x29, x30, [sp, #-16]!
        mov x29, sp
        ldp x29, x30, [sp], #16
        ret
  via_size: {frame: hotspot.blob, blob: vtable chunks, asm: nop, tail_call: size}
  via_get:  {frame: hotspot.blob, blob: vtable chunks, tail_call: get}
  size:    {frame: hotspot.compiled}
  get:     {frame: hotspot.interpreted, locals: [index]}
