about: Out of a signal frame, a pc of 0 is a frame's and not the end of the stack.
arch: x86_64
modules:
  program: {unwind_info: sframe_v3}
signal: {at: fault, handler: handler}
stop: handler.body
functions:
  main: {saves: 2, calls: f}
  f:
    asm: xor %eax, %eax; call *%rax
    unwind_info: {bytes: 01 00 00 00 00  00 03 08}
  handler: {saves: 1}
known:
  - {in: sub_0, blame: missing, diagnosis: stopped early}
  - {in: sub_0, blame: missing, verdict: gave_up}
