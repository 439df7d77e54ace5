about: Only the FDE of a discarded function, with the address 0, reaches over code that has no rules.
modules:
  lib: {}
stop: [bare.body, bare_in_lib.body]
functions:
  main:        {calls: [bare, kept, bare_in_lib, kept_in_lib]}
  bare:        &bare {size: 40, unwind_info: none}
  kept:        &kept {frame: leaf, dialect: discarded_fdes}
  bare_in_lib: {<<: *bare, module: lib}
  kept_in_lib: {<<: *kept, module: lib}
known:
  - {in: [bare, bare_in_lib], blame: missing, diagnosis: stopped early, why: No rule covers it.}
  - in: [bare, bare_in_lib]
    unwinder: [libdw, libdw:inlined]
    verdict: wrong
    why: A discarded function's FDE hides others. Here it also stands in where there is none.
  - in: [bare, bare_in_lib]
    unwinder: [libunwind, libunwind:cached]
    diagnosis: wrong sp
    why: It follows rbp, and does not say that it is a guess.
