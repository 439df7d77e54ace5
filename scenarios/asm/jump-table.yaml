about: A table in .rodata leads to a label of another function, which makes a tail call.
functions:
  main: {calls: choose}
  choose:
    asm:
      x86_64: |
        jmp *table+8(%rip)
        .section .rodata
        table: .quad 0, cases.second
      aarch64: |
        adrp x9, table+8
        ldr x9, [x9, :lo12:table+8]
        br x9
        .section .rodata
        table: .quad 0, cases.second
      sparcv9: |
        sethi %hi(table+8), %g1
        ldx [%g1 + %lo(table+8)], %g1
        jmp %g1
         nop
        .section .rodata
        table: .xword 0, cases.second
      riscv64: |
        ld t1, table+8
        jr t1
        .section .rodata
        table: .quad 0, cases.second
      arm: |
        ldr ip, =table
        ldr pc, [ip, #4]
        .section .rodata
        table: .word 0, cases.second
  cases:
    asm:
      x86_64: "ud2; second: jmp last"
      aarch64: "brk 0; second: b last"
      sparcv9: "unimp 0; second: ba,a last"
      riscv64: "ebreak; second: j last"
      arm: "udf #0; second: b last"
  last: {}
