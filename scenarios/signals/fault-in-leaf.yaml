about: A load faults in the middle of a leaf with no frame, whose return address was never saved.
functions:
  main: {saves: 2, calls: leaf}
  leaf:
    asm:
      x86_64: "xor %eax, %eax; mov (%rax), %rax; ret"
      aarch64: "mov x0, #0; ldr x0, [x0]; ret"
      sparcv9: "clr %o0; ldx [%o0], %o0; retl; nop"
      riscv64: "li a0, 0; ld a0, 0(a0); ret"
      arm: "mov r0, #0; ldr r0, [r0]; bx lr"
  handler: {saves: 2, calls: helper}
  helper:  {frame: leaf}
signal: {at: fault, handler: handler}
known:
  - in: handler
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
  - in: sigreturn
    unwinder: gdb
    arch: sparcv9
    verdict: crash
    why: It cannot read the context through %o1, and fails an assertion.
