about: d8 to d15 take two words each, and a gap in them takes another `vpush`.
arch: arm
functions:
  main:  {saves: 16, calls: gaps}
  gaps:  {thumb: true, record: top, saves: [r4, d8, d9, d12, d15], calls: [pairs, halves], dialect: val_expression}
  pairs:
    asm: |
      vpush {d8-d15}
      .cfi_def_cfa_offset 64
      .set n, 0; .rept 16                         @ gcc describes d8 as s16 and s17
      .cfi_offset 80 + n, 4 * n - 64
      .set n, n + 1; .endr
      add ip, sp, #4
      vldm ip, {d8-d15}
      vpop {d8-d15}
      .cfi_def_cfa_offset 0
      .set n, 0; .rept 16
      .cfi_restore 80 + n
      .set n, n + 1; .endr
      bx lr
  halves:
    asm: |
      sub sp, #16; .cfi_def_cfa_offset 16
      vstr s16, [sp, #12]; .cfi_offset 80, -4     @ alone, apart, and then side by side
      vstr s17, [sp]; .cfi_offset 81, -16
      vstr s16, [sp, #8]; .cfi_offset 80, -8
      vstr s17, [sp, #12]; .cfi_offset 81, -4
      vmov d8, lr, lr
      vldr d8, [sp, #8]; .cfi_same_value 81
      str lr, [sp, #12]; .cfi_same_value 80
      add sp, #16; .cfi_def_cfa_offset 0
      bx lr
known:
  - in: [pairs, halves]
    unwinder: gdb
    diagnosis: wrong register
    why: It does not apply the rules for s16 and s17 to d8, which is how gcc describes that.
