about: The last byte of a call is that of a ret, but a frame that waits in the call is in no epilog.
arch: x86_64
functions:
  main: {frame: win64, calls: f}
  f:
    asm: |
      push %rbx
      .seh_pushreg %rbx
      sub $32, %rsp
      .seh_stackalloc 32
      .seh_endprologue
      lea slot + 61(%rip), %rbx
      call *-61(%rbx)           # ff 53 c3
      add $32, %rsp
      pop %rbx
      ret
      .data
      slot: .quad leaf
  leaf: {frame: leaf}
expect: full
