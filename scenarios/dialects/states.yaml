about: Rows that come back from DW_CFA_restore_state, in the same row and in the epilogue.
functions:
  main:
    calls: [remember_state, nested_states, with_fp, realigned, with_expressions]
  remember_state:   &frame {frame: sp, size: 200, saves: 2, calls: leaf, dialect: remember_state}
  nested_states:    {<<: *frame, dialect: nested_states}
  with_fp:          {<<: *frame, frame: fp, dialect: nested_states}
  realigned:        {<<: *frame, frame: realign, dialect: nested_states}
  with_expressions: {<<: *frame, dialect: [nested_states, expressions]}
  leaf:             {frame: leaf}
known:
  - in: [remember_state, nested_states, with_fp, realigned, with_expressions]
    unwinder: gdb
    arch: [aarch64, riscv64]
    blame: unwinder
    why: >
      If the CIE has no rule for a register, a state that an FDE remembers in its first row is lost.
      execute_cfa_program() takes that row for the CIE's instructions.
