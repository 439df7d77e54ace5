about: A function's entry is for EHABI's personality routine 2.
arch: arm
modules: {program: {unwind_info: ehabi}}
functions:
  main: {calls: f}
  f:    {frame: sp, size: 16, unwind_info: extab_pr2}
stop: f.body
known:
  - in: f
    unwinder: llvm-libunwind
    why: >-
      It runs no opcodes of EHABI's personality routine 2 (still in 22). Descriptor::LU32 is 3.
