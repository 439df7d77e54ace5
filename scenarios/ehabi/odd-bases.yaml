about: The virtual sp comes from above the frame, from a popped lr, from a chain of loads, and from a context.
arch: arm
stop: leaf+4
functions:
  main: {frame: sp, saves: 2, size: 64, calls: [above, linked, chained, context]}
  above:
    rare: true
    asm: |
      .fnstart
      .save {r4, lr};       push {r4, lr}
      .setfp r4, sp, #40;   add r4, sp, #40
      bl leaf
      pop {r4, pc}
      .fnend
  linked:
    rare: true
    asm: |
      .fnstart
      .save {pc};           push {lr}
      .unwind_raw 0, 0x9e;  mov lr, sp; sub sp, #12   @ vsp = lr
      .save {r4, lr};       push {r4, lr}
      mov r4, #4
      bl leaf
      pop {r4, lr}; mov sp, lr; pop {pc}
      .fnend
  chained:
    rare: true
    asm: |
      .fnstart
      .save {r4, lr};       push {r4, lr}
      .rept 8
      .save {sp};           mov ip, sp; str ip, [sp, #-8]!
      .endr
      bl leaf
      add sp, #64; pop {r4, pc}
      .fnend
  context:                  # It pops what a signal frame does, but the sp is not yet the caller's.
    rare: true
    asm: |
      .fnstart
      .pad #24;             sub r0, sp, #24; mov r1, lr; mov r2, lr
      .unwind_raw 0, 0x8e, 0x00; push {r0-r3}         @ pop {sp, lr, pc}
      bl leaf
      pop {r0-r3}; bx r2
      .fnend
  leaf: {frame: leaf}
known:
  - in: linked
    unwinder: gdb
    verdict: wrong
    why: It takes the return address from lr even if .ARM.exidx pops it into pc.
  - in: [linked, chained, context]
    unwinder: lldb
    why: It cannot follow EHABI's popped sp (still in 22).
