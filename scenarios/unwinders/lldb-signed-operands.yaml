about: The CFA is an expression that takes the absolute value of a negative number.
arch: x86_64
functions:
  main: {calls: work}
  work: {frame: sp, size: 200, dialect: op_abs}
stop: work.body
known:
  - in: work
    unwinder: lldb
    diagnosis: stopped early
    why: >-
      DW_OP_abs does not negate what DW_OP_const8u pushed (still in 22). A value on its stack keeps
      the signedness of the operator that pushed it, though DWARF has abs read any value as signed.
      Comparisons and DW_OP_mod go wrong in the same way, and in 14 so does DW_OP_div.
