about: A personality in DW_EH_PE_aligned, before other data and as the very end of its CIE.
functions:
  main:  {calls: [first, last]}
  first: {frame: sp, saves: 1, dialect: [aligned_personality, lsda]}
  last:  {frame: sp, saves: 1, dialect: [aligned_personality, reordered, bare_cie]}
stop: [first+0, first.body, last+0, last.body]
known:
  - in: first
    unwinder: [libdw, libdw:inlined]
    arch: [x86_64, aarch64, sparcv9, riscv64]
    blame: unwinder
    why: It skips a personality in DW_EH_PE_aligned without its padding, and so misreads the CIE.
