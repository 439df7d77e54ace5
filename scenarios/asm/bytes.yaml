about: Machine code and the instructions of its FDE, both in hex.
functions:
  main: {calls: raw}
  raw:
    bytes:
      x86_64: 50 58 c3                              # push rax; pop rax; ret
      aarch64: ff4300d1 ff430091 c0035fd6           # sub sp, sp, 16; add sp, sp, 16; ret
      sparcv9: 9de3bf50 81c7e008 81e80000           # save; ret; restore
      riscv64: 4111 4101 8280                       # addi sp, sp, -16; addi sp, sp, 16; ret
      arm: 08d04de2 08d08de2 1eff2fe1               # sub sp, sp, #8; add sp, sp, #8; bx lr
    unwind_info:
      bytes:
        x86_64: 41 0e 10 41 0e 08
        aarch64: 41 0e 10 41 0e 00
        sparcv9: 41 2d 09 0f 1f 0d 1e
        riscv64: 41 0e 10 41 0e 00
        arm: 42 0e 08 42 0e 00
