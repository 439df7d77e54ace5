about: A leaf keeps its return address in a vector register.
arch: aarch64
functions:
  main: {calls: f}
  f:    {asm: "fmov d31, x30; .cfi_register 30, 95; mov x30, #0; here: fmov x30, d31; ret"}
stop: f.here
known:
  - in: f
    unwinder: llvm-libunwind
    diagnosis: died
    why: >-
      It aborts where a general register is saved in a vector register (still in 22).
      getSavedRegister() asks getRegister(), which knows only general ones.
