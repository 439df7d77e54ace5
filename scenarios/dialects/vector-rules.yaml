about: Rules name vector registers, as gcc's do in a function with the attribute ms_abi.
arch: [x86_64, aarch64]
functions:
  main: {saves: 2, calls: [saves_vectors, held_in_vector]}
  saves_vectors:
    asm:
      x86_64: |
        sub $40, %rsp; .cfi_def_cfa_offset 48
        movaps %xmm6, (%rsp); .cfi_offset 23, -48
        movaps %xmm15, 16(%rsp); .cfi_offset 32, -32
        call leaf
        add $40, %rsp; .cfi_def_cfa_offset 8; .cfi_restore 23; .cfi_restore 32
        ret
      aarch64: |
        stp x29, x30, [sp, #-48]!; .cfi_def_cfa_offset 48; .cfi_offset x30, -40
        stp q16, q23, [sp, #16]; .cfi_offset 80, -32; .cfi_offset 87, -16
        bl leaf
        ldp x29, x30, [sp], #48; .cfi_def_cfa_offset 0; .cfi_restore x30; .cfi_restore 80; .cfi_restore 87
        ret
  held_in_vector:
    rare: true
    asm:
      x86_64: ret
      aarch64: |
        str d8, [sp, #-16]!; .cfi_def_cfa_offset 16; .cfi_offset d8, -16
        fmov d8, x19; .cfi_escape 0x16, 19, 3, 0x92, 72, 0  // DW_OP_bregx d8
        mvn x19, x19
        fmov x19, d8; .cfi_restore x19
        ldr d8, [sp], #16; .cfi_def_cfa_offset 0; .cfi_restore d8
        ret
  leaf: {frame: leaf}
known:
  - in: saves_vectors
    unwinder: [libunwind, libunwind:cached]
    verdict: gave_up
    blame: unwinder
    why: >-
      A rule for an xmm register ends the walk. run_cfi_program() refuses every register that it does
      not track, where it could skip the rule.
