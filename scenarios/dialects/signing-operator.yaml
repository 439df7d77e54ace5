about: The return address is kept unsigned, and its rule signs it again with DW_OP_AARCH64_operation.
arch: aarch64
functions:
  main: {calls: [key_a, key_b]}
  key_a:
    rare: true
    asm: |
      mov x9, x30
      paciasp
      .cfi_negate_ra_state
      .cfi_escape 0x16, 30, 5, 0x79, 0, 0xea, 0, 0 // x9, with the CFA as salt
      mov x30, #0
      ret x9
  key_b:
    rare: true
    asm: |
      .cfi_b_key_frame
      add x9, x30, #4
      pacibsp
      .cfi_negate_ra_state
      .cfi_escape 0x16, 30, 5, 0x79, 0x7c, 0xea, 0, 1 // x9 - 4
      sub x30, x9, #4
      ret
known:
  - &later
    in: [key_a, key_b]
    unwinder: [libdw, libdw:inlined, gdb]
    blame: unwinder
    why: It predates some of AADWARF64's ways to describe a signed return address.
  - {<<: *later, unwinder: libgcc, verdict: crash}
