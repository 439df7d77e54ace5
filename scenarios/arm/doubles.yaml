about: d8 to d15 take two words each, and a gap in them takes another `vpush`.
arch: arm
functions:
  main:  {saves: 16, calls: gaps}
  gaps:  {thumb: true, record: top, saves: [r4, d8, d9, d12, d15], calls: pairs, dialect: val_expression}
  pairs:
    asm: |
      vpush {d8}
      .cfi_def_cfa_offset 8
      .cfi_offset 80, -8                          @ gcc describes d8 as s16 and s17
      .cfi_offset 81, -4
      vmov d8, r0, r1
      vpop {d8}
      .cfi_def_cfa_offset 0
      .cfi_restore 80
      .cfi_restore 81
      bx lr
