about: The virtual sp is set from a register that has just been popped, once and then twice over.
arch: arm
modules:
  program: {unwind_info: ehabi}
stop: [leaf, once.calling+0, twice.calling+0]
functions:
  main: {frame: sp, saves: 2, calls: [once, twice]}
  once:
    rare: true
    asm: |
      sub ip, sp, #16
      push {r4, ip, lr}
      sub sp, #20
      mov r4, #1
      calling: bl leaf
      add sp, #20
      pop {r4, ip, pc}
    # vsp += 20; pop {r4, ip, lr}; vsp = ip; vsp += 16
    unwind_info: {bytes: 04 85 01 9c 03}
  twice:
    rare: true
    asm: |
      sub r0, sp, #8
      push {r0, lr}
      sub r1, sp, #12
      push {r1, r4}
      mov r4, #2
      calling: bl leaf
      pop {r1, r4}
      pop {r0, pc}
    # pop {r1}; pop {r4}; vsp = r1; vsp += 12; pop {r0}; pop {lr}; vsp = r0; vsp += 8
    unwind_info: {bytes: b1 02 a0 91 02 b1 01 84 00 90 01}
  leaf: {frame: leaf}
