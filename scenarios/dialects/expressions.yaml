about: Rules as expressions, whose value hangs on one group of operators each.
functions:
  main:
    calls: [expressions, val_expression, op_const, op_addr, op_breg, op_stack,
            op_arithmetic, op_abs, op_div, op_mod, op_logic, op_shift, op_shra, op_compare,
            op_branch, op_deref_size, long_operands]
  expressions:    &frame {frame: sp, size: 200, saves: 2, calls: leaf, dialect: expressions}
  val_expression: {<<: *frame, dialect: val_expression}
  op_const:       {<<: *frame, dialect: op_const}
  op_addr:        {<<: *frame, dialect: op_addr}
  op_breg:        {<<: *frame, dialect: op_breg}
  op_stack:       {<<: *frame, dialect: op_stack}
  op_arithmetic:  {<<: *frame, dialect: op_arithmetic}
  op_abs:         {<<: *frame, dialect: op_abs}
  op_div:         {<<: *frame, dialect: op_div}
  op_mod:         {<<: *frame, dialect: op_mod}
  op_logic:       {<<: *frame, dialect: op_logic}
  op_shift:       {<<: *frame, dialect: op_shift}
  op_shra:        {<<: *frame, dialect: op_shra}
  op_compare:     {<<: *frame, dialect: op_compare}
  op_branch:      {<<: *frame, dialect: op_branch}
  op_deref_size:  {<<: *frame, dialect: op_deref_size}
  long_operands:  {<<: *frame, dialect: [op_const, op_breg, long_leb128]}
  leaf:           {frame: leaf}
known:
  - in: [op_const, op_shift, op_compare, op_deref_size, long_operands]
    unwinder: [libdw, libdw:inlined]
    arch: arm
    blame: unwinder
    why: It evaluates a 32-bit target's expressions in 64 bits. DWARF's generic type has the size of an address.
  - in: [val_expression, leaf]
    unwinder: gdb
    arch: sparcv9
    verdict: gave_up
    why: On SPARC, an expression for the return address is taken for a register's number.
