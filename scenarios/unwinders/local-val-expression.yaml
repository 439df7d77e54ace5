about: A caller's return address is given by DW_CFA_val_expression.
arch: aarch64
functions:
  main:           {calls: val_expression}
  val_expression: {frame: sp, size: 200, dialect: val_expression, calls: leaf}
  leaf:           {frame: leaf}
stop: leaf+0
known:
  - in: val_expression
    unwinder: libunwind:local
    why: >-
      On AArch64 it loses what DW_CFA_val_expression gives (still in 1.8.1). DWARF_VAL_LOC() is the
      null location there, so such a return address ends the walk.
