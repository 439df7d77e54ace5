about: Opcodes end with Finish, even in a word of its own, or where their words do.
arch: arm
modules:
  program: {unwind_info: [ehabi, refusing_root]}
functions:
  main:     {calls: [explicit, implicit, generic, leaf]}
  explicit: {frame: sp, size: 24, saves: [r5], unwind_info: explicit_finish}
  implicit: {frame: sp, saves: 3, unwind_info: implicit_finish}
  generic:  {frame: sp, size: 8, saves: 1, unwind_info: [implicit_finish, generic_personality]}
  leaf:     {frame: leaf, size: 8, unwind_info: [implicit_finish, extab_pr1]}
known:
  - in: main
    unwinder: gdb
    verdict: wrong
    why: On ARM it guesses frame 0 from the code, even where .ARM.exidx is right.
