about: An epilogue pops the frame record with no instruction that restores sp from x29.
arch: aarch64
functions: {main: {recurse: 2}}
stop: main+0x3c@1
known:
  - in: main
    unwinder: lldb
    diagnosis: caller skipped
    why: >-
      At `ret` its CFA is still x29 + 16, though x29 is the caller's again (gone in 22). Its emulation
      of the code goes back to sp only where sp is set from x29.
