about: An entry's last byte is the mask of r8, r9 and r11, which is also the opcode Finish.
arch: arm
modules: {program: {unwind_info: ehabi}}
functions:
  main: {calls: f}
  f:    {frame: sp, size: 8, saves: [r8, r9, r11], calls: leaf}
  leaf: {frame: leaf}
stop: leaf+4
known:
  - in: f
    unwinder: libunwind:local
    why: It takes a last EHABI operand of 0xb0 for Finish (still in 1.8.1).
