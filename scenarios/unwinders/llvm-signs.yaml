about: Two callers' CFAs are expressions with negative operands.
arch: x86_64
functions:
  main:       {calls: [op_compare, op_mod]}
  op_compare: {frame: sp, size: 200, dialect: op_compare, calls: leaf}
  op_mod:     {frame: sp, size: 200, dialect: op_mod, calls: leaf}
  leaf:       {frame: leaf}
stop: leaf+0xa
known:
  - in: [op_compare, op_mod]
    unwinder: llvm-libunwind
    why: >-
      Its comparisons are unsigned and its DW_OP_mod is signed (still in 22). DWARF has each the
      other way round. See evaluateExpression().
