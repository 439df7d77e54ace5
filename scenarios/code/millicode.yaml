about: Routines that save and restore registers for their callers, as with -msave-restore.
arch: riscv64
functions:
  main:    {calls: [with_fp, without, jumping]}
  with_fp: {outlined: saves, size: 24, saves: 2, calls: leaf}
  without: {outlined: saves, frame: sp, saves: 3, epilogues: 2, recurse: 1}
  jumping: {outlined: saves, frame: sp, size: 16, tail_call: leaf}
  leaf:    {frame: leaf}
