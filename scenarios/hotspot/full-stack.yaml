about: >-
  A stub, and C with no tables, use the last byte of the stack. The VM has one thread, whose anchor
  must be found from there.
arch: x86_64
functions:
  run: {frame: hotspot.compiled, calls: [stub, blind]}
  stub:
    frame: hotspot.blob
    asm: &descend |
      mov 592(%r15), %rax     # The thread's stack base
      sub 600(%r15), %rax     # and size.
      mov %rsp, %rcx
      mov %rax, %rsp
      mov %rcx, %rsp
      ret
  blind: {unwind_info: none, asm: *descend}
stop: [stub, blind]
known:
  - {in: blind, verdict: gave_up, blame: missing,
     why: "It lists every frame, and so cannot skip any. hotspot:java is exact here."}
