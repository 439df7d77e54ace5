about: Recursion works whatever hand-written code leaves in the scratch registers.
functions:
  main: {calls: [spoil, deep]}
  spoil:
    asm:
      x86_64: "mov $-1, %r8; mov $-1, %r9; mov $-1, %rcx; jmp deep"
      aarch64: "mov x13, #-1; mov x14, #-1; mov x15, #-1; b deep"
      sparcv9: "mov -1, %g4; mov -1, %g5; ba deep; mov -1, %o1"
      riscv64: "li t4, -1; li t5, -1; li t6, -1; tail deep"
      arm: "mvn r0, #0; mvn r2, #0; mvn r3, #0; b deep"
  deep: {recurse: 2, calls: bottom}
  bottom: {frame: leaf}
stop: bottom
expect: {frames: [bottom, deep, deep, deep, main, _start]}
