about: Rules that no fast path takes, among frames that one does.
functions:
  main:  {calls: [fail]}
  fail:  {frame: sp, size: 48, noreturn_call: die, dialect: expressions}
  next:  {frame: leaf}
  die:   {size: 16, calls: [next, computed]}
  computed:
    rare: true
    asm:
      x86_64: ret
      aarch64: |
        add x9, x30, #4; .cfi_escape 0x16, 30, 2, 0x79, 0x7c  // the return address is x9-4
        mov x30, #8
        sub x30, x9, #4
        ret
arch: [x86_64, aarch64]
stop: [die.body, computed]
