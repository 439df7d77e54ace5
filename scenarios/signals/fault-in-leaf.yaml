about: A load faults in the middle of a leaf with no frame, whose return address was never saved.
functions:
  main: {saves: 2, calls: leaf}
  leaf:
    asm:
      x86_64: "xor %eax, %eax; mov (%rax), %rax; ret"
      aarch64: "mov x0, #0; ldr x0, [x0]; ret"
      sparcv9: "clr %o0; ldx [%o0], %o0; retl; nop"
  handler: {saves: 2, calls: helper}
  helper:  {frame: leaf}
signal: {at: fault, handler: handler}
