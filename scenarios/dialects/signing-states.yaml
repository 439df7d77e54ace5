about: The other ways in which AADWARF64 lets a table say that the return address is signed.
arch: aarch64
functions:
  main: {calls: [with_pc, set_state, by_rule]}
  with_pc:
    asm: |
      hint #39; paciasp         // pacm, as -mbranch-protection=pac-ret+pc has it
      .cfi_escape 0x2c          // DW_CFA_AARCH64_negate_ra_state_with_pc
      hint #39; autiasp
      .cfi_escape 0x2c
      ret
  set_state:
    rare: true
    asm: |
      hint #39; paciasp
      .cfi_escape 0x2b, 2, 0x7f // DW_CFA_AARCH64_set_ra_state: signed with the pc before this
      hint #39; autiasp
      .cfi_escape 0x2b, 0, 0
      paciasp
      .cfi_escape 0x2b, 1, 0
      autiasp
      .cfi_escape 0x2b, 0, 0
      ret
  by_rule:
    rare: true
    asm: |
      paciasp
      .cfi_escape 0x16, 34, 1, 0x31 // RA_SIGN_STATE is DW_OP_lit1
      autiasp
      .cfi_escape 0x16, 34, 1, 0x30
      ret
known:
  - &later
    in: [with_pc, set_state]
    unwinder: [libdw, libdw:inlined, gdb]
    blame: unwinder
    why: It predates some of AADWARF64's ways to describe a signed return address.
  - {<<: *later, in: [with_pc, set_state, by_rule], unwinder: libgcc, verdict: crash}
  - in: by_rule
    unwinder: [libdw, libdw:inlined]
    diagnosis: signature bits left in
    why: It leaves the signature bits in return addresses.
