about: Expressions that branch to their own start and end, or need a deep stack.
arch: x86_64
functions:
  main: {calls: [to_start, to_end, deep]}
  to_start:
    rare: true
    asm: |
      push %rbx; .cfi_def_cfa_offset 16
      # Takes 8 from the address until it is rsp.
      .cfi_escape 0x10, 3, 9, 0x38, 0x1c, 0x12, 0x77, 0, 0x2e, 0x28, 0xf7, 0xff
      mov $1, %ebx
      pop %rbx; .cfi_def_cfa_offset 8; .cfi_restore %rbx
      ret
  to_end:
    rare: true
    asm: |
      .cfi_escape 0x0f, 6, 0x77, 8, 0x2f, 1, 0, 0x30  # rsp+8, and skips a 0
      ret
  deep:
    rare: true
    asm: |
      # rsp+8 is picked from under 15 other values.
      .cfi_escape 0x0f, 19, 0x77, 8, 0x31, 0x12, 0x12, 0x12, 0x12, 0x12, 0x12, 0x12
      .cfi_escape 0x12, 0x12, 0x12, 0x12, 0x12, 0x12, 0x12, 0x15, 15
      ret
known:
  - in: to_end
    unwinder: [libdw, libdw:inlined]
    verdict: cut_short
    why: It refuses an expression that branches to its own end.
