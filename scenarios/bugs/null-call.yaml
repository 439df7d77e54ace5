about: After a call through a null pointer, the return address is where the call left it.
origin: https://github.com/osandov/drgn/issues/462
functions:
  main: {calls: f}
  f:
    asm:
      x86_64: "push %rax; .cfi_def_cfa_offset 16; xor %eax, %eax; call *%rax"
      aarch64: "str x30, [sp, #-16]!; .cfi_def_cfa_offset 16; .cfi_offset x30, -16; mov x0, #0; blr x0"
stop: fault
