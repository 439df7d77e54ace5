about: An FDE gives a register a rule and restores it, before its first advance.
arch: x86_64
functions:
  main: {calls: work}
  work: {frame: sp, size: 200, saves: 2, dialect: restore}
stop: work.body
known:
  - in: work
    unwinder: lldb:lldb-22
    diagnosis: died
    why: >-
      DW_CFA_restore in an FDE's first row crashes it (new by 22). It seems to look for the CIE's
      rule in the first finished row, and there is none yet.
