about: A call through a null pointer faults, and the handler finds 0 as the interrupted pc.
functions:
  main: {saves: 2, calls: f}
  f:
    asm:
      x86_64: |
        push %rax
        .cfi_def_cfa_offset 16
        xor %eax, %eax
        call *%rax
      aarch64: |
        str x30, [sp, #-16]!
        .cfi_def_cfa_offset 16
        .cfi_offset x30, -16
        mov x0, #0
        blr x0
      sparcv9: |
        save %sp, -176, %sp
        .cfi_window_save
        .cfi_register 15, 31
        .cfi_def_cfa_register 30
        call %g0
         nop
      riscv64: |
        addi sp, sp, -16
        .cfi_def_cfa_offset 16
        sd ra, 8(sp)
        .cfi_offset ra, -8
        li a0, 0
        jalr a0
      arm: |
        push {r4, lr}
        .cfi_def_cfa_offset 8
        .cfi_offset r4, -8
        .cfi_offset lr, -4
        mov r0, #0
        blx r0
  handler: {saves: 1}
signal: {at: fault, handler: handler}
known:
  - {in: sub_0, blame: missing, diagnosis: stopped early, why: No table covers address 0.}
  - {in: sub_0, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - in: sigreturn
    unwinder: [libdw, libdw:inlined]
    arch: [x86_64, aarch64, riscv64, arm]
    verdict: cut_short
    why: It takes a pc of 0 for the end of the stack, even out of a signal frame.
  - in: handler
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
  - in: sigreturn
    unwinder: gdb
    arch: sparcv9
    verdict: crash
    why: It cannot read the context through %o1, and fails an assertion.
  - in: sub_0
    unwinder: [libunwind, libunwind:cached]
    diagnosis: wrong register
    why: It finds the caller of a null pointer, and takes rbp for where rbp is saved.
  - in: f
    unwinder: libunwind:cached
    diagnosis: frame invented
    why: Its return address is also the handler's entry, whose rule is already in the cache.
