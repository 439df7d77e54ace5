about: A jump to another piece of the same function is no epilog, and a jump through a table is none.
arch: x86_64
functions:
  main: {frame: win64, saves: 2, calls: f}
  f:
    asm: |
      push %rbx
      .seh_pushreg %rbx
      sub $48, %rsp
      .seh_stackalloc 48
      .seh_endprologue
      lea chosen(%rip), %rbx
      jmp *%rbx
      chosen: jmp cold
      .section .text.cold, "ax"
      cold: .seh_startchained
      mov %rsi, 32(%rsp)
      .seh_savereg %rsi, 32
      .seh_endprologue
      xor %esi, %esi
      call leaf
      mov 32(%rsp), %rsi
      jmp back
      .seh_endchained
      .text
      back: add $48, %rsp
      pop %rbx
      ret
  leaf: {frame: leaf}
expect: full
