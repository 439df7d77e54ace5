about: Unsigned operands whose last digit has the bit that would be a sign.
arch: x86_64
functions:
  main: {saves: 6, calls: [offsets, values, blocks]}
  offsets:
    asm: |
      sub $0x208, %rsp; .cfi_def_cfa_offset 0x210
      mov %rbx, (%rsp); .cfi_offset %rbx, -0x210
      mov %r15, 8(%rsp); .cfi_escape 0x05, 15, 0x41  # DW_CFA_offset_extended
      xor %ebx, %ebx; xor %r15d, %r15d
      pop %rbx; .cfi_def_cfa_offset 0x208; .cfi_restore %rbx
      pop %r15; .cfi_def_cfa_offset 0x200; .cfi_restore %r15
      add $0x1c0, %rsp; .cfi_def_cfa_offset 0x40
      sub $8, %rsp; .cfi_def_cfa %rsp, 0x48
      add $0x40, %rsp; .cfi_def_cfa_offset 8
      ret
  values:
    asm: |
      push %rbx; .cfi_def_cfa_offset 16; .cfi_offset %rbx, -16
      push %r12; .cfi_def_cfa_offset 24; .cfi_offset %r12, -24
      sub $0x218, %rsp; .cfi_def_cfa_offset 0x230
      lea -0x208(%rsp), %rbx
      lea 0x210(%rsp), %r12
      call far_from_cfa
      call in_callers_frame
      add $0x218, %rsp; .cfi_def_cfa_offset 24
      pop %r12; .cfi_def_cfa_offset 16
      pop %rbx; .cfi_def_cfa_offset 8
      ret
  far_from_cfa:
    rare: true
    asm: |
      .cfi_escape 0x14, 3, 0x41         # DW_CFA_val_offset
      .cfi_escape 0x15, 12, 0xbe, 0x7f  # DW_CFA_val_offset_sf, above the CFA
      xor %ebx, %ebx; xor %r12d, %r12d
      lea -0x200(%rsp), %rbx
      lea 0x218(%rsp), %r12
      ret
  in_callers_frame:
    rare: true
    asm: |
      mov %r13, 0x210(%rsp); .cfi_escape 0x2f, 13, 0x41  # DW_CFA_GNU_negative_offset_extended
      not %r13
      mov 0x210(%rsp), %r13
      ret
  blocks:
    rare: true
    asm: |
      # Each expression is DW_OP_breg7 and DW_OP_nop, 64 bytes in all.
      push %rbx
      .cfi_escape 0x0f, 64, 0x77, 16; .rept 62; .cfi_escape 0x96; .endr
      .cfi_escape 0x10, 3, 64, 0x77, 0; .rept 62; .cfi_escape 0x96; .endr
      .cfi_escape 0x16, 7, 64, 0x77, 16; .rept 62; .cfi_escape 0x96; .endr
      xor %ebx, %ebx
      pop %rbx; .cfi_def_cfa %rsp, 8; .cfi_restore %rbx; .cfi_restore %rsp
      ret
known:
  - in: far_from_cfa
    unwinder: [libunwind, libunwind:cached]
    blame: unwinder
    why: It skips DW_CFA_val_offset, and runs the operands as instructions.
