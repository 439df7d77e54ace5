about: Thousands of frames whose rules are expressions, which no fast path takes.
arch: [x86_64, aarch64, sparcv9]
stop: [leaf@1, other_leaf@1]
functions:
  main:       {calls: [deep, by_value]}
  deep:       {frame: sp, recurse: 4200, calls: leaf, dialect: expressions}
  by_value:   {frame: sp, recurse: 4200, calls: other_leaf, dialect: val_expression}
  leaf:       {frame: leaf}
  other_leaf: {frame: leaf}
known:
  - in: other_leaf
    unwinder: gdb
    arch: sparcv9
    verdict: gave_up
    why: On SPARC, an expression for the return address is taken for a register's number.
