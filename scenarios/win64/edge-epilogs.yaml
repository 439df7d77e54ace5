about: Epilogs that only assembly has, where one misread byte gives another instruction.
arch: x86_64
modules: {program: {format: pe}}
functions:
  main: {frame: win64, saves: 8, calls: [through_rcx, from_r12, near_restart]}
  through_rcx:
    asm: |
      push %rbx; .seh_pushreg %rbx
      .seh_endprologue
      lea 1f(%rip), %rcx
      lea leaf(%rip), %rax
      mov %rax, (%rcx)
      pop %rbx
      jmp *(%rcx)
      .data; 1: .quad 0
  from_r12:
    asm: |
      push %r12; .seh_pushreg %r12
      sub $0x68, %rsp; .seh_stackalloc 0x68
      lea 16(%rsp), %r12; .seh_setframe %r12, 16
      .seh_endprologue
      lea 0x58(%r12), %rsp  # after the SIB byte, the displacement reads as `pop rax`
      pop %r12
      ret
  near_restart:
    asm: |
      0: push %rbx; .seh_pushreg %rbx
      .seh_endprologue
      cmp %rsp, %rdx; je 1f
      mov %rsp, %rdx
      pop %rbx
      .byte 0xe9; .long 0b - . - 4
      1: pop %rbx
      ret
  leaf: {frame: leaf}
expect: full
known:
  - {in: through_rcx, unwinder: dbghelp, verdict: cut_short, blame: unwinder,
     why: Wine does not take a jump out of the function for the end of an epilog.}
  - {in: near_restart, unwinder: dbghelp, verdict: cut_short, blame: unwinder,
     why: "Wine follows a jump to the function's own first byte, and so misses that it ends an epilog."}
