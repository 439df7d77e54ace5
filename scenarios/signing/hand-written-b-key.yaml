about: Hand-written code signs with key B.
arch: aarch64
functions:
  main: {calls: guard}
  guard:
    asm: |
      .cfi_b_key_frame
      pacibsp
      .cfi_negate_ra_state
      nop
      retab
known:
  in: guard
  unwinder: [libdw, libdw:inlined]
  diagnosis: signature bits left in
  why: It leaves the signature bits in return addresses.
