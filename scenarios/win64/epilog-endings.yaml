about: The rarer ways to end an epilog.
arch: x86_64
functions:
  main: {frame: win64, saves: 2, calls: [repeated, bounded, short, imported]}
  repeated:
    asm: "push %rbx; .seh_pushreg %rbx; push %rbp; .seh_pushreg %rbp; .seh_endprologue
      ; xor %ebx, %ebx; pop %rbp; pop %rbx; rep ret"
  bounded:
    asm: "push %rbx; .seh_pushreg %rbx; push %rbp; .seh_pushreg %rbp; .seh_endprologue
      ; xor %ebx, %ebx; pop %rbp; pop %rbx; bnd ret"
  short:
    asm: "push %rbx; .seh_pushreg %rbx; push %rbp; .seh_pushreg %rbp; .seh_endprologue
      ; xor %ebx, %ebx; pop %rbp; pop %rbx; jmp 1f; 1:"
  leaf: {frame: leaf}
  imported:
    asm: "push %rbx; .seh_pushreg %rbx; push %rbp; .seh_pushreg %rbp; .seh_endprologue
      ; xor %ebx, %ebx; pop %rbp; pop %rbx; jmp *slot(%rip); .data; slot: .quad leaf"
expect: full
known:
  - {in: [short, imported], unwinder: dbghelp, verdict: cut_short, blame: unwinder,
     why: Wine does not take a jump out of the function for the end of an epilog.}
  - {in: bounded, unwinder: dbghelp, verdict: cut_short, blame: unwinder,
     why: Wine does not know the bnd prefix.}
