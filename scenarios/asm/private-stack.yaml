about: A function makes its call on a stack in its own .bss, and keeps the old sp in a saved register.
functions:
  main: {saves: 2, calls: switcher}
  switcher:
    asm:
      x86_64: |
        push %rbx
        .cfi_def_cfa_offset 16
        .cfi_offset %rbx, -16
        mov %rsp, %rbx
        .cfi_def_cfa_register %rbx
        lea top(%rip), %rsp
        call worker
        mov %rbx, %rsp
        .cfi_def_cfa_register %rsp
        pop %rbx
        .cfi_def_cfa_offset 8
        .cfi_restore %rbx
        ret
        .bss
        .skip 4096
        top:
      aarch64: |
        stp x19, x30, [sp, #-16]!
        .cfi_def_cfa_offset 16
        .cfi_offset x19, -16
        .cfi_offset x30, -8
        mov x19, sp
        .cfi_def_cfa_register x19
        adrp x9, top
        add sp, x9, :lo12:top
        bl worker
        mov sp, x19
        .cfi_def_cfa_register sp
        ldp x19, x30, [sp], #16
        .cfi_def_cfa_offset 0
        .cfi_restore x19
        .cfi_restore x30
        ret
        .bss
        .skip 4096
        top:
      sparcv9: |
        save %sp, -176, %sp
        .cfi_window_save
        .cfi_register 15, 31
        .cfi_def_cfa_register 30
        set top, %g1
        sub %g1, 2047 + 176, %sp
        call worker
         nop
        ret
         restore
        .bss
        .skip 4096
        top:
      riscv64: |
        addi sp, sp, -16
        .cfi_def_cfa_offset 16
        sd ra, 8(sp)
        .cfi_offset ra, -8
        sd s1, 0(sp)
        .cfi_offset s1, -16
        mv s1, sp
        .cfi_def_cfa_register s1
        lla t1, top
        mv sp, t1
        call worker
        mv sp, s1
        .cfi_def_cfa_register sp
        ld s1, 0(sp)
        .cfi_restore s1
        ld ra, 8(sp)
        .cfi_restore ra
        addi sp, sp, 16
        .cfi_def_cfa_offset 0
        ret
        .bss
        .skip 4096
        top:
      arm: |
        push {r4, lr}
        .cfi_def_cfa_offset 8
        .cfi_offset r4, -8
        .cfi_offset lr, -4
        mov r4, sp
        .cfi_def_cfa_register r4
        ldr ip, =top
        mov sp, ip
        bl worker
        mov sp, r4
        .cfi_def_cfa_register sp
        pop {r4, pc}
        .bss
        .skip 4096
        top:
  worker: {saves: 3, size: 64}
known:
  in: switcher
  unwinder: [libdw, libdw:inlined]
  arch: x86_64
  verdict: cut_short
  blame: unwinder
  why: It forgets rbx unless the callee has a rule for it. This CFA is counted from rbx.
