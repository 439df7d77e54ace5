about: An epilogue pops the frame record with no instruction that restores sp from x29.
arch: aarch64
functions: {main: {calls: middle}, middle: {record: top, saves: 2, calls: plain}, plain: {}}
stop: plain+0x1c
known:
  - in: plain
    unwinder: lldb
    diagnosis: wrong sp
    why: >-
      At `ret` its CFA is still x29 + 16, though x29 is the caller's again (gone in 22). Its emulation
      of the code goes back to sp only where sp is set from x29.
