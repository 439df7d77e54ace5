about: Code with no table is marked EXIDX_CANTUNWIND, so that the entry before it is not used.
arch: arm
modules:
  program: {unwind_info: ehabi}
functions:
  main:    {frame: sp, size: 16, calls: [bare, refuses]}
  bare:    {frame: sp, size: 48, unwind_info: none}
  refuses: {frame: sp, size: 80, unwind_info: {bytes: 80 00}}
known:
  - {in: [bare, refuses], blame: missing, diagnosis: stopped early}
  - {in: [bare, refuses], blame: missing, verdict: gave_up}
  - in: _start
    unwinder: gdb
    diagnosis: frames past the root
    why: It finds a caller of a root that is marked EXIDX_CANTUNWIND.
