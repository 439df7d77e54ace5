about: Only a slot has the caller's sp, and that cannot be read. The CFA is not to stand in for it.
arch: x86_64
functions:
  main: {calls: routine}
  routine:
    asm: |
      lea 8(%rsp), %rax
      push %rax; .cfi_def_cfa_offset 24; .cfi_offset %rip, -16; .cfi_offset %rsp, -24
      pop %rax; .cfi_def_cfa_offset 8; .cfi_offset %rip, -8; .cfi_restore %rsp
      ret
stop: [main+0, routine+6]
damage: {unreadable: routine.sp}
known:
  - in: routine
    unwinder: [libunwind, libunwind:cached]
    diagnosis: wrong sp
    blame: unwinder
    why: It takes the CFA for the caller's sp, whatever rule rsp has.
