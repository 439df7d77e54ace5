about: A control. Rules follow the parked registers from rcx to rbp to rsp, and the PE frames are found.
origin: https://gitlab.winehq.org/wine/wine/-/merge_requests/1065
arch: x86_64
modules: {ntdll.so: }
stacks: {kernel: {place: above}}
functions:
  main: {frame: win64, saves: 3, calls: system_call}
  system_call: {frame: win64, calls: dispatcher}
  dispatcher:
    module: ntdll.so
    asm: |
      movabs $kernel.top - 32, %rcx
      pop 0(%rcx)
      .cfi_def_cfa_offset 0
      .cfi_escape 0x10, 16, 2, 0x72, 0          # rip is at rcx
      mov %rsp, 8(%rcx)
      .cfi_escape 0x0f, 3, 0x72, 8, 0x06        # the CFA is stored at rcx+8
      mov %rbp, 16(%rcx)
      .cfi_escape 0x10, 6, 2, 0x72, 16          # rbp is at rcx+16
      mov %rcx, %rbp
      .cfi_escape 0x0f, 3, 0x76, 8, 0x06        # the same three, through rbp
      .cfi_escape 0x10, 16, 2, 0x76, 0
      .cfi_escape 0x10, 6, 2, 0x76, 16
      mov %rcx, %rsp
      call service
      mov 16(%rsp), %rbp
      .cfi_restore %rbp
      .cfi_escape 0x0f, 3, 0x77, 8, 0x06        # and through rsp
      .cfi_escape 0x10, 16, 2, 0x77, 0
      mov (%rsp), %rcx
      .cfi_register %rip, %rcx
      mov 8(%rsp), %rsp
      .cfi_def_cfa %rsp, 0
      jmp *%rcx
  service: {saves: 2, module: ntdll.so}
expect: full
