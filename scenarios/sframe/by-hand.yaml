about: A frame pointer lies above the CFA, rows repeat every 8 bytes, and the return address moves to a register.
arch: x86_64
modules:
  program: {unwind_info: sframe_v3}
functions:
  main: {frame: sp, size: 64, saves: fp, calls: [above, blocks, moved]}
  above:
    rare: true
    asm: push %rbp; lea 48(%rsp), %rbp; call leaf; pop %rbp; ret
    # 0: sp+8.  1: sp+16, fp at -16.  6: fp-32, fp at -16.  12: sp+8.
    unwind_info: {bytes: 04 00 00 00 00  00 03 08  01 05 10 f0  06 04 e0 f0  0c 03 08}
  blocks:
    rare: true
    asm: .balign 8; .rept 40; nop; push %rax; nop; nop; nop; pop %rax; nop; nop; .endr; ret
    # In each block, 0: sp+8.  2: sp+16.  6: sp+8.
    unwind_info: {bytes: 03 00 10 00 08  00 03 08  02 03 10  06 03 08}
  moved:
    asm: pop %rcx; nop; push %rcx; ret
    # As in vfork(). 0: sp+8.  1: sp+0, and it is in rcx.  3: sp+8.
    unwind_info: {bytes: 03 00 00 01 00  00 04 39 08  01 08 39 00 11 00  03 04 39 08}
  leaf: {frame: leaf}
