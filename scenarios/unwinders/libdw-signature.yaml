about: A function signs its return address.
arch: aarch64
functions:
  main:   {calls: signer}
  signer: {sign: true}
known:
  - in: signer
    unwinder: [libdw, libdw:inlined]
    diagnosis: signature bits left in
    blame: unwinder
    why: >-
      It leaves the signature bits in return addresses. libdw 0.188 ignores
      DW_CFA_AARCH64_negate_ra_state, and cannot be given the signing mask.
