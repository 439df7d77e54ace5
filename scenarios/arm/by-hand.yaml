about: Hand-written Thumb code makes a call in an IT block, and a branch that needs a veneer.
arch: arm
functions:
  main: {calls: [choose, old]}
  choose:
    thumb: true
    asm: |
      push {r3, lr}
      .cfi_def_cfa_offset 8
      .cfi_offset lr, -4
      cmp r0, r0
      ite ne
      movne r0, #1
      bleq arm_leaf
      pop {r3, lr}
      .cfi_def_cfa_offset 0
      .cfi_restore lr
      b arm_leaf
  old:
    asm: |
      str lr, [sp, #-8]!
      .cfi_def_cfa_offset 8
      .cfi_offset lr, -8
      ldr ip, =thumb_leaf
      blx ip
      ldr pc, [sp], #8
  arm_leaf:   {frame: leaf}
  thumb_leaf: {thumb: true, frame: leaf}
