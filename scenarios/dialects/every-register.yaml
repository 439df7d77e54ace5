about: The CFA adds, for each register, the difference of DW_OP_bregN and DW_OP_bregx N.
arch: [x86_64, aarch64]
functions:
  main: {calls: routine}
  routine:
    rare: true
    asm:
      x86_64: |
        .cfi_escape 0x0f, 2 + 17 * 7, 0x77, 8
        .set n, 0; .rept 17
        .cfi_escape 0x70 + n, 0, 0x92, n, 0, 0x1c, 0x22
        .set n, n + 1; .endr
        ret
      aarch64: |
        .cfi_escape 0x0f, 0xe2, 1, 0x8f, 0  // 2 + 32 * 7 bytes
        .set n, 0; .rept 32
        .cfi_escape 0x70 + n, 0, 0x92, n, 0, 0x1c, 0x22
        .set n, n + 1; .endr
        ret
stop: routine
