about: A callee returns with a callee-saved register changed, so its caller's value is not judged.
functions:
  main: {saves: 1, calls: [thunk, after]}
  thunk:
    asm:
      x86_64: "mov (%rsp), %rbx; ret"
      aarch64: "mov x19, x30; ret"
      sparcv9: "retl; add %o7, 8, %l7"
      riscv64: "mv s1, ra; ret"
      arm: "mov r4, lr; bx lr"
  after: {saves: 1}
