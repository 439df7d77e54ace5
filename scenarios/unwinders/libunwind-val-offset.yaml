about: A rule gives the caller's rbp as a distance from the CFA.
arch: x86_64
functions:
  main: {calls: f}
  f: {asm: ".cfi_val_offset %rbp, 0; nop; ret"}
