/* Loads every register for one trial of sweep.c, and stores them all after it. */
#include "sweep.h"

        .globl  system_call, begin_trial, end_trial
        .bss
        .balign 16
        .skip   8192
stack_top:
        .skip   256
        .text
        .balign 4

#if defined(__x86_64__)
#define REGISTERS rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15

system_call:
        mov     %r9, %rax
        mov     %rcx, %r10
        xor     %r9d, %r9d
        syscall
        ret

begin_trial:
        mov     %rsi, stack_top
        fxrstor64 SWEEP_VECTORS(%rdi)
        pushq   SWEEP_FLAGS(%rdi)
        popfq
        lea     SWEEP_SCALARS(%rdi), %r15
        offset = 0
        .irp    name, REGISTERS
        mov     offset(%r15), %\name
        offset = offset + 8
        .endr
        jmp     *stack_top

end_trial:
        offset = 0
        .irp    name, REGISTERS
        mov     %\name, result + SWEEP_SCALARS + offset
        offset = offset + 8
        .endr
        mov     $stack_top, %esp
        pushfq
        popq    result + SWEEP_FLAGS
        fxsave64 result + SWEEP_VECTORS
        cld
        call    report_trial

#elif defined(__aarch64__)
/* x30 is left out. */
.macro  move_all pair
        \pair   x0, x1, [x30, SWEEP_SCALARS]
        .irp    first, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28
        .inst   \pair\()_x | (SWEEP_SCALARS / 8 + \first) << 15 | (\first + 1) << 10 | \first
        .endr
        .irp    first, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
        .inst   \pair\()_q | (SWEEP_VECTORS / 16 + \first) << 15 | (\first + 1) << 10 | \first
        .endr
.endm
/* The assembler cannot compute a register's name. These have x30 as their base. */
ldp_x = 0xa94003c0
stp_x = 0xa90003c0
ldp_q = 0xad4003c0
stp_q = 0xad0003c0

system_call:
        mov     x8, x5
        mov     x5, #0
        svc     #0
        ret

begin_trial:
        ldp     x2, x3, [x0, SWEEP_FLAGS]
        clrex
        msr     nzcv, x2
        msr     fpcr, x3
        msr     fpsr, xzr
        adrp    x2, stack_top
        str     x1, [x2, :lo12:stack_top]
        mov     x2, SWEEP_POINTER
        mov     sp, x2
        mov     x30, x0
        move_all ldp
        adrp    x30, stack_top
        ldr     x30, [x30, :lo12:stack_top]
        br      x30

end_trial:
        ldr     x30, =result
        move_all stp
        mov     x0, sp
        str     x0, [x30, SWEEP_SCALARS + 8 * 31]
        mrs     x0, nzcv
        mrs     x1, fpsr
        stp     x0, x1, [x30, SWEEP_FLAGS]
        ldr     x0, =stack_top
        mov     sp, x0
        b       report_trial

#elif defined(__riscv)
/* x31, which is t6, is left out. */
.macro  move_all scalar, float
        .irp    n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
        \scalar x\n, SWEEP_SCALARS + 8 * \n(t6)
        \float  f\n, SWEEP_VECTORS + 8 * \n(t6)
        .endr
        \float  f0, SWEEP_VECTORS(t6)
        \float  f31, SWEEP_VECTORS + 8 * 31(t6)
.endm

system_call:
        mv      a7, a5
        li      a5, 0
        ecall
        ret

begin_trial:
        ld      t0, SWEEP_FP_CONTROL(a0)
        fscsr   t0
        sd      a1, stack_top, t0
        mv      t6, a0
        move_all ld, fld
        ld      t6, stack_top
        jr      t6

end_trial:
        lla     t6, result
        move_all sd, fsd
        frcsr   t0
        sd      t0, SWEEP_FP_CONTROL(t6)
        lla     sp, stack_top
        j       report_trial

#elif defined(__arm__)
/* lr is left out. */
        .arm
        .fpu    neon
        .type   system_call, %function
        .type   begin_trial, %function
.macro  move_all scalar, doubles
        .irp    n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
        \scalar r\n, [lr, #SWEEP_SCALARS + 8 * \n]
        .endr
        add     lr, lr, #SWEEP_VECTORS
        \doubles lr!, {d0-d15}
        \doubles lr, {d16-d31}
.endm

system_call:
        push    {r4, r5, r7}
        ldr     r4, [sp, #12]
        ldr     r7, [sp, #16]
        mov     r5, #0
        svc     #0
        pop     {r4, r5, r7}
        bx      lr

begin_trial:
        ldr     r2, [r0, #SWEEP_FLAGS]
        ldr     r3, [r0, #SWEEP_FP_CONTROL]
        clrex
        msr     APSR_nzcvqg, r2
        vmsr    fpscr, r3
        ldr     r2, =stack_top
        str     r1, [r2]
        mov     sp, #SWEEP_POINTER
        mov     lr, r0
        move_all ldr, vldmia
        ldr     lr, =stack_top
        ldr     lr, [lr]
        bx      lr

end_trial:
        ldr     lr, =result
        move_all str, vstmia
        ldr     lr, =result
        str     sp, [lr, #SWEEP_SCALARS + 8 * 13]
        mrs     r0, APSR
        ldr     r1, =0xf80f0000
        and     r0, r0, r1
        str     r0, [lr, #SWEEP_FLAGS]
        vmrs    r0, fpscr
        str     r0, [lr, #SWEEP_FP_CONTROL]
        ldr     sp, =stack_top
        bl      report_trial

#elif defined(__sparc__)
/* Only %r1 to %r13 take part. The next is the stack pointer, where windows are spilled. */
        .register %g2, #scratch
        .register %g3, #scratch

        .macro  each_double macro
        .irp    n, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
        \macro  \n
        .endr
        .irp    n, 32, 34, 36, 38, 40, 42, 44, 46, 48, 50, 52, 54, 56, 58, 60, 62
        \macro  \n
        .endr
        .endm

        .macro  load_double n
        ldd     [%l0 + SWEEP_VECTORS + 4 * \n], %f\n
        .endm

        .macro  store_double n
        std     %f\n, [%l0 + SWEEP_VECTORS + 4 * \n]
        .endm

system_call:
        mov     %o5, %g1
        clr     %o5
        ta      0x6d
        retl
         nop

begin_trial:
        set     stack_top, %l0
        sub     %l0, 2047, %sp
        mov     %o0, %l0
        mov     %o1, %l1
        ldx     [%l0 + SWEEP_FLAGS], %l2
        wr      %l2, 0, %ccr
        ldx     [%l0 + SWEEP_FP_CONTROL], %l2
        wr      %l2, 0, %y
        each_double load_double
        ldx     [%l0 + SWEEP_VECTORS + 256], %fsr
        ldx     [%l0 + SWEEP_VECTORS + 264], %l2
        wr      %l2, 0, %asr19
        .irp    n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13
        ldx     [%l0 + SWEEP_SCALARS + 8 * \n], %r\n
        .endr
        jmp     %l1
         nop

end_trial:
        set     result, %l0
        .irp    n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13
        stx     %r\n, [%l0 + SWEEP_SCALARS + 8 * \n]
        .endr
        rd      %ccr, %l2
        stx     %l2, [%l0 + SWEEP_FLAGS]
        rd      %y, %l2
        stx     %l2, [%l0 + SWEEP_FP_CONTROL]
        each_double store_double
        stx     %fsr, [%l0 + SWEEP_VECTORS + 256]
        rd      %asr19, %l2
        stx     %l2, [%l0 + SWEEP_VECTORS + 264]
        call    report_trial
         nop
#endif

        .section .note.GNU-stack, "", %progbits
