about: DW_CFA_val_expression gives a caller's rbp, which is 0.
arch: x86_64
functions:
  main: {dialect: val_expression}
stop: main.body@1
known:
  - in: main
    unwinder: libunwind:local
    why: >-
      The local walk takes a computed rbp of 0 for an undefined one, and ends (still in 1.8.3). With
      UNW_LOCAL_ONLY, DWARF_IS_NULL_LOC() does not look at the location's type.
