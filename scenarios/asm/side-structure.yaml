about: A dispatcher parks its caller's sp and pc in a structure, and calls on a named stack.
stacks: {kernel: {place: above}}
functions:
  main: {calls: dispatcher}
  dispatcher:
    asm:
      x86_64: |
        mov %rbx, parked+16(%rip)
        lea parked(%rip), %rbx
        .cfi_escape 0x10, 3, 2, 0x73, 16          # rbx is at rbx+16
        pop (%rbx)
        .cfi_def_cfa_offset 0
        .cfi_escape 0x10, 16, 2, 0x73, 0          # rip is at rbx
        mov %rsp, 8(%rbx)
        .cfi_escape 0x0f, 3, 0x73, 8, 0x06        # the CFA is stored at rbx+8
        movabs $kernel.top, %rsp
        call service
        mov 8(%rbx), %rsp
        .cfi_def_cfa %rsp, 0
        mov (%rbx), %rcx
        .cfi_register %rip, %rcx
        mov 16(%rbx), %rbx
        .cfi_restore %rbx
        jmp *%rcx
        .data
        parked: .quad 0, 0, 0
      aarch64: |
        adr x9, parked
        mov x10, sp
        stp x30, x10, [x9]
        str x19, [x9, #16]
        mov x19, x9
        .cfi_escape 0x10, 19, 2, 0x83, 16         // x19 is at x19+16
        .cfi_escape 0x10, 30, 2, 0x83, 0          // x30 is at x19
        .cfi_escape 0x0f, 3, 0x83, 8, 0x06        // the CFA is stored at x19+8
        ldr x9, =kernel.top
        mov sp, x9
        bl service
        ldp x30, x10, [x19]
        .cfi_restore x30
        mov sp, x10
        .cfi_def_cfa sp, 0
        ldr x19, [x19, #16]
        .cfi_restore x19
        ret
        .data
        parked: .quad 0, 0, 0
      riscv64: |
        lla t1, parked
        sd ra, 0(t1)
        sd sp, 8(t1)
        sd s1, 16(t1)
        mv s1, t1
        .cfi_escape 0x10, 9, 2, 0x79, 16          # s1 is at s1+16
        .cfi_escape 0x10, 1, 2, 0x79, 0           # ra is at s1
        .cfi_escape 0x0f, 3, 0x79, 8, 0x06        # the CFA is stored at s1+8
        ld sp, 24(s1)
        call service
        ld ra, 0(s1)
        .cfi_restore ra
        ld sp, 8(s1)
        .cfi_def_cfa sp, 0
        ld s1, 16(s1)
        .cfi_restore s1
        ret
        .data
        parked: .quad 0, 0, 0, kernel.top
      arm: |
        ldr ip, =parked
        str lr, [ip]
        str sp, [ip, #4]
        str r4, [ip, #8]
        mov r4, ip
        .cfi_escape 0x10, 4, 2, 0x74, 8           @ r4 is at r4+8
        .cfi_escape 0x10, 14, 2, 0x74, 0          @ lr is at r4
        .cfi_escape 0x0f, 3, 0x74, 4, 0x06        @ the CFA is stored at r4+4
        ldr sp, [r4, #12]
        bl service
        ldr lr, [r4]
        .cfi_restore lr
        ldr sp, [r4, #4]
        .cfi_def_cfa sp, 0
        ldr r4, [r4, #8]
        .cfi_restore r4
        bx lr
        .data
        parked: .word 0, 0, 0, kernel.top
  service: {saves: 2}
known:
  - in: dispatcher
    unwinder: [libdw, libdw:inlined]
    arch: x86_64
    verdict: cut_short
    blame: unwinder
    why: It forgets rbx unless the callee has a rule for it. These rules go through rbx.
  - in: dispatcher
    unwinder: gdb
    arch: [x86_64, aarch64, riscv64, arm]
    diagnosis: stopped early
    why: It takes a caller whose frame lies below its callee's for a corrupt stack.
