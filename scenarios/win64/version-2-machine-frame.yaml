about: An epilog that version 2 lists may end at a machine frame. `ret 40` stands for the iretq.
arch: x86_64
functions:
  main: {frame: win64, saves: 1, calls: [trap, scratch]}
  trap:
    asm: |
      sub $40, %rsp
      .seh_stackalloc 40
      .seh_endprologue
      mov 40(%rsp), %rax
      mov %rax, (%rsp)
      lea 48(%rsp), %rax
      mov %rax, 24(%rsp)
      .seh_endproc
  handler:
    # push rbx; xor ebx, ebx; pop rbx; ret 40
    bytes: 53 31 db 5b c2 28 00
    unwind_info: {bytes: 02 01 04 00  02 06 04 06  01 30 00 0a}
  scratch:
    # push rbx; push r8; xor ebx, ebx; pop r8; pop rbx; ret; and a path that does not return.
    bytes: 53 41 50 31 db 41 58 5b c3 cc
    unwind_info: {bytes: 02 03 04 00  04 06 05 06  03 80 01 30}
expect: full
