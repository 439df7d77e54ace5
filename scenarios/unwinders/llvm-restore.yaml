about: A caller's FDE changes the CIE's rule for the return address, and restores it.
arch: x86_64
functions:
  main:           {calls: restore_to_cie}
  restore_to_cie: {frame: sp, size: 200, dialect: restore_to_cie, calls: leaf}
  leaf:           {frame: leaf}
stop: leaf+0xa
known:
  - in: restore_to_cie
    unwinder: llvm-libunwind
    why: >-
      DW_CFA_restore drops the CIE's rule (still in 22). checkSaveRegister() keeps a register's
      state from before its first rule, even if that rule is the CIE's.
  - {in: restore_to_cie, unwinder: libgcc, why: "DW_CFA_restore leaves a register with no rule, whatever rule the CIE gave it."}
