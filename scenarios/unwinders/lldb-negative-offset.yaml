about: A caller's saved registers are described by DW_CFA_GNU_negative_offset_extended.
arch: x86_64
functions:
  main: {calls: work}
  work: {frame: sp, size: 200, saves: 2, dialect: negative_offset, calls: leaf}
  leaf: {frame: leaf}
stop: leaf+0xa
known:
  - in: work
    unwinder: lldb
    diagnosis: stopped early
    why: >-
      It does not know DW_CFA_GNU_negative_offset_extended (still in 22). It passes over an unknown
      opcode and runs the operands as instructions, as 14 does with DW_CFA_val_offset.
