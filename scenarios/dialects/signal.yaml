about: The trampoline's CIE has a personality and an LSDA, so its augmentation is "zPLRS".
modules:
  program: {dialect: [personality, lsda]}
functions:
  main:    {frame: sp, saves: 1}
  handler: {frame: leaf}
signal: {at: every, handler: handler}
stop: handler+0
known:
  - in: main
    unwinder: [libunwind, libunwind:cached]
    blame: unwinder
    why: parse_cie() keeps four letters of the augmentation, and so misses the S of zPLRS.
