about: A call that never returns goes to the very next instruction, which begins its callee.
arch: sparcv9
functions:
  main: {noreturn_call: die}
  die:  {}
stop: die+0
known:
  - in: die
    unwinder: glibc
    why: >-
      It ends at a caller with its callee's pc and CFA. backtrace_helper() takes
      that for a cycle, though one pc is exact and the other a return address.
  - {in: die, unwinder: gdb, why: "Until `save` has run, the caller's sp is 2047 too high."}
