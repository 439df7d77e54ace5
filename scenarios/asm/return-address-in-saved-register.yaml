about: A recursion keeps its return address in x19, so its frames share a pc and none reads it from memory.
arch: aarch64
functions:
  main: {calls: start}
  start: {asm: "mov x0, #3; b down"}
  down:
    asm: |
      str x19, [sp, #-16]!; .cfi_def_cfa_offset 16; .cfi_offset x19, -16
      mov x19, x30; .cfi_register x30, x19
      subs x0, x0, #1
      b.eq 1f
      bl down
      1: mov x30, x19; .cfi_restore x30
      ldr x19, [sp], #16; .cfi_def_cfa_offset 0; .cfi_restore x19
      ret
