/*
 * Calls whose target is the next instruction: one only reads the pc, the other enters the function
 * that follows and never returns. The CFI is right at every instruction.
 */
#define BEGIN(name) .globl name; .type name, %function; name: .cfi_startproc
#define END(name) .cfi_endproc; .size name, . - name

        .text
#if defined(__x86_64__)
BEGIN(main)
        push    %rbx
        .cfi_adjust_cfa_offset 8
        .cfi_offset rbx, -16
        call    1f
1:      .cfi_adjust_cfa_offset 8
        pop     %rbx
        .cfi_adjust_cfa_offset -8
        call    helper
        call    follower
END(main)

BEGIN(follower)
        push    %rbp
        .cfi_adjust_cfa_offset 8
        .cfi_offset rbp, -16
        call    helper
        xor     %edi, %edi
        call    exit_program
END(follower)

BEGIN(helper)
        ret
END(helper)

#elif defined(__aarch64__)
BEGIN(main)
        stp     x29, x30, [sp, #-16]!
        .cfi_adjust_cfa_offset 16
        .cfi_offset x29, -16
        .cfi_offset x30, -8
        bl      1f
1:      mov     x0, x30
        bl      helper
        bl      follower
END(main)

BEGIN(follower)
        stp     x29, x30, [sp, #-16]!
        .cfi_adjust_cfa_offset 16
        .cfi_offset x29, -16
        .cfi_offset x30, -8
        bl      helper
        mov     x0, #0
        bl      exit_program
END(follower)

BEGIN(helper)
        ret
END(helper)

#elif defined(__riscv)
#define OPEN addi sp, sp, -16; .cfi_def_cfa_offset 16; sd ra, 8(sp); .cfi_offset ra, -8
BEGIN(main)
        jal     t0, 1f
1:      OPEN
        jal     1f
1:      mv      a0, ra
        call    helper
        call    follower
END(main)

BEGIN(follower)
        OPEN
        call    helper
        li      a0, 0
        call    exit_program
END(follower)

BEGIN(helper)
        ret
END(helper)

#elif defined(__arm__)
#define OPEN push {r4, lr}; .cfi_def_cfa_offset 8; .cfi_offset r4, -8; .cfi_offset lr, -4
        .syntax unified
        .thumb
BEGIN(main)
        OPEN
        bl      1f
1:      mov     r0, lr
        bl      helper
        bl      follower
END(main)

BEGIN(follower)
        OPEN
        bl      helper
        movs    r0, #0
        blx     exit_program
END(follower)

BEGIN(helper)
        bx      lr
END(helper)

#else
#define SAVE save %sp, -176, %sp; .cfi_window_save; .cfi_register 15, 31; .cfi_def_cfa_register 30
BEGIN(main)
        SAVE
        call    1f
         nop
1:      mov     %o7, %l7
        call    helper
         nop
        call    follower
         nop
END(main)

BEGIN(follower)
        SAVE
        call    helper
         nop
        call    exit_program
         clr    %o0
END(follower)

BEGIN(helper)
        retl
         nop
END(helper)
#endif

        .section .note.GNU-stack, "", %progbits
