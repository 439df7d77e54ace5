about: Whichever read fails, of the stack, the tables or the code, the walk says so and invents nothing.
arch: x86_64
functions:
  main:  {frame: win64, saves: 1, calls: outer}
  outer: {frame: win64, saves: 1, win64_dialect: indirect_entry, calls: inner}
  inner: {frame: win64, saves: 1, size: 8, win64_dialect: [chained_body, bare_memory_jump], tail_call: last}
  last:  {frame: win64, saves: 1, unwind_version: 2, win64_dialect: chained_body}
stop: [inner, last]
damage: {unreadable: every}
known:
  - in: [main, outer, inner, last]
    unwinder: dbghelp
    verdict: cut_short
    why: StackWalk64 returns FALSE both at the root and when a read fails.
  - in: [main, outer]
    unwinder: dbghelp
    diagnosis: frame repeated
    why: &again After a read fails, Wine may give the same pc again, with the step half made.
  - {in: [main, outer, last], unwinder: dbghelp, diagnosis: loop, why: *again}
