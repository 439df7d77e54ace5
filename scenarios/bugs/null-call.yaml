about: After a call through a null pointer, the return address is where the call left it.
origin: https://github.com/osandov/drgn/issues/462
functions:
  main: {calls: f}
  f:
    asm:
      x86_64: "push %rax; .cfi_def_cfa_offset 16; xor %eax, %eax; call *%rax"
      aarch64: "str x30, [sp, #-16]!; .cfi_def_cfa_offset 16; .cfi_offset x30, -16; blr xzr"
      sparcv9: "save %sp, -176, %sp; .cfi_window_save; .cfi_register 15, 31; .cfi_def_cfa_register 30
        ; call %g0; nop"
      riscv64: "addi sp, sp, -16; .cfi_def_cfa_offset 16; sd ra, 8(sp); .cfi_offset ra, -8
        ; jalr ra, 0(zero)"
      arm: "push {r3, lr}; .cfi_def_cfa_offset 8; .cfi_offset lr, -4; mov r0, #0; blx r0"
stop: fault
expect: {frames: [sub_0, f, main, _start]}
known:
  - &none {in: sub_0, blame: missing, diagnosis: stopped early, why: No table covers address 0.}
  - {in: sub_0, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - {<<: *none, unwinder: [libdw, libdw:inlined], arch: sparcv9}
  - in: sub_0
    unwinder: [libdw, libdw:inlined]
    arch: x86_64
    diagnosis: caller skipped
    why: It follows rbp, and does not say that it is a guess.
  - in: sub_0
    unwinder: [libdw, libdw:inlined]
    arch: aarch64
    diagnosis: wrong sp
    why: It goes by x29 and x30, and does not say that it is a guess.
  - in: sub_0
    unwinder: [libunwind, libunwind:cached]
    diagnosis: wrong register
    why: It finds the caller of a null pointer, and takes rbp for where rbp is saved.
