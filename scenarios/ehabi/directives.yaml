about: Hand-written code has the entries that an assembler makes of .save, .pad, .setfp and their like.
arch: arm
stop: leaf+4
functions:
  main: {frame: sp, saves: 8, calls: [framed, apcs, cleanup, bare]}
  framed:
    thumb: true
    asm: |
      .fnstart
      .pad #16;             push {r0-r3}
      .save {r7-r9, r11, lr}; push {r7-r9, r11, lr}
      .setfp r7, sp, #4;    add r7, sp, #4
      .vsave {d8-d9};       vpush {d8-d9}
      .pad #900;            sub sp, #900
      mov r8, #8; vmov d9, r8, r8
      bl leaf
      add sp, #900; vpop {d8-d9}; pop {r7-r9, r11, lr}; add sp, #16; bx lr
      .fnend
  apcs:                     # One opcode pops the sp, and then goes on from the old one.
    asm: |
      .fnstart
      .movsp ip;            mov ip, sp
      .pad #4
      .save {fp, ip, lr};   push {fp, ip, lr, pc}
      .setfp fp, ip, #-4;   sub fp, ip, #4
      bl leaf
      ldm sp, {fp, sp, pc}
      .fnend
  cleanup:
    asm: |
      .fnstart
      .save {r8, r9, r11, lr}; push {r8, r9, r11, lr}  @ the mask's second byte is Finish's
      mov r9, #9
      b 1f
      2: pop {r8, r9, r11, pc}
      .personality __gxx_personality_v0
      .handlerdata; .byte 0xff, 0xff, 1, 0
      .fnend
      .section .text.cold, "ax"
      .fnstart
      .personalityindex 1
      .unwind_raw 16, 0x84, 0xb0
      1: bl leaf
      b 2b
      .fnend
  bare:
    asm: |
      .fnstart; .cantunwind
      push {r4, lr}; bl leaf; pop {r4, pc}
      .fnend
  leaf: {frame: leaf}
known:
  - {in: bare, blame: missing, diagnosis: stopped early}
  - {in: bare, blame: missing, verdict: gave_up}
  - in: cleanup.cold
    unwinder: libunwind:local
    why: It takes a last EHABI operand of 0xb0 for Finish (still in 1.8.1).
