about: Two callers have valid rules that compilers seldom write.
arch: x86_64
functions:
  main:       {calls: [op_stack, val_offset]}
  op_stack:   {frame: sp, size: 200, dialect: op_stack, calls: leaf}
  val_offset: {frame: sp, size: 200, dialect: val_offset, calls: leaf}
  leaf:       {frame: leaf}
stop: leaf+0xa
known:
  - in: [op_stack, val_offset]
    unwinder: llvm-libunwind
    why: >-
      It aborts at DW_OP_nop and DW_CFA_val_offset (still in 22). evaluateExpression() and
      getSavedRegister() each lack the case, as for DW_EH_PE_aligned and DW_OP_deref_size 3.
