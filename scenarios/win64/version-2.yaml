about: Version 2 lists its epilogs in the table, at the function's end or before a tail jump.
arch: x86_64
functions:
  main:    {frame: win64, unwind_version: 2, saves: 8, calls: [jumper, chained]}
  jumper:  {frame: win64, unwind_version: 2, saves: 3, size: 16, tail_call: bare}
  chained: {frame: win64, unwind_version: 2, saves: 3, save_by: chain, frame_register: r12, calls: bare}
  bare:    {frame: win64, unwind_version: 2, size: 8}
expect: full
known:
  in: jumper
  unwinder: dbghelp
  verdict: cut_short
  blame: unwinder
  why: >-
    Wine does not take a jump out of the function for the end of an epilog. It reads the code even
    where the table lists the epilog.
