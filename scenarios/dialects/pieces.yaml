about: >-
  rbx is saved inverted, so that each piece has its top bit set, and is put together again by
  DW_OP_deref_size. A function's name has the sizes.
arch: x86_64
functions:
  main: {saves: 1, calls: [by_1_2_4_1, by_3_3_2, by_5_3, by_6_2, by_7_1]}
  by_1_2_4_1:
    rare: true
    asm: |
      not %rbx; .cfi_escape 0x16, 3, 3, 0x73, 0, 0x20
      push %rbx; .cfi_def_cfa_offset 16
      .cfi_escape 0x16, 3, 29, 0x77, 0, 0x94, 1
      .cfi_escape 0x77, 1, 0x94, 2, 0x08, 8, 0x24, 0x22
      .cfi_escape 0x77, 3, 0x94, 4, 0x08, 24, 0x24, 0x22
      .cfi_escape 0x77, 7, 0x94, 1, 0x08, 56, 0x24, 0x22, 0x20
      not %rbx
      pop %rax; .cfi_def_cfa_offset 8; .cfi_restore %rbx
      ret
  by_3_3_2:
    rare: true
    asm: |
      not %rbx; .cfi_escape 0x16, 3, 3, 0x73, 0, 0x20
      push %rbx; .cfi_def_cfa_offset 16
      .cfi_escape 0x16, 3, 21, 0x77, 0, 0x94, 3
      .cfi_escape 0x77, 3, 0x94, 3, 0x08, 24, 0x24, 0x22
      .cfi_escape 0x77, 6, 0x94, 2, 0x08, 48, 0x24, 0x22, 0x20
      not %rbx
      pop %rax; .cfi_def_cfa_offset 8; .cfi_restore %rbx
      ret
  by_5_3:
    rare: true
    asm: |
      not %rbx; .cfi_escape 0x16, 3, 3, 0x73, 0, 0x20
      push %rbx; .cfi_def_cfa_offset 16
      .cfi_escape 0x16, 3, 13, 0x77, 0, 0x94, 5
      .cfi_escape 0x77, 5, 0x94, 3, 0x08, 40, 0x24, 0x22, 0x20
      not %rbx
      pop %rax; .cfi_def_cfa_offset 8; .cfi_restore %rbx
      ret
  by_6_2:
    rare: true
    asm: |
      not %rbx; .cfi_escape 0x16, 3, 3, 0x73, 0, 0x20
      push %rbx; .cfi_def_cfa_offset 16
      .cfi_escape 0x16, 3, 13, 0x77, 0, 0x94, 6
      .cfi_escape 0x77, 6, 0x94, 2, 0x08, 48, 0x24, 0x22, 0x20
      not %rbx
      pop %rax; .cfi_def_cfa_offset 8; .cfi_restore %rbx
      ret
  by_7_1:
    rare: true
    asm: |
      not %rbx; .cfi_escape 0x16, 3, 3, 0x73, 0, 0x20
      push %rbx; .cfi_def_cfa_offset 16
      .cfi_escape 0x16, 3, 13, 0x77, 0, 0x94, 7
      .cfi_escape 0x77, 7, 0x94, 1, 0x08, 56, 0x24, 0x22, 0x20
      not %rbx
      pop %rax; .cfi_def_cfa_offset 8; .cfi_restore %rbx
      ret
known:
  - in: [by_5_3, by_6_2, by_7_1]
    unwinder: [libunwind, libunwind:cached, libunwind:local]
    diagnosis: wrong register
    blame: unwinder
    why: DW_OP_deref_size 5 to 7 is wrong. Its mask is inverted, and keeps the other bytes.
  - in: [by_3_3_2, by_5_3, by_6_2, by_7_1]
    unwinder: libgcc
    verdict: crash
    why: Some sizes of DW_OP_deref_size abort it. It knows only the powers of two.
