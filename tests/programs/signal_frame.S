/*
 * What signal_frame.c cannot say in C.
 *
 * fault_with_marks() sets each register to MARK plus its DWARF number, sets the carry flag, and
 * reads from address MARK. handler_entry notes the sp, the fp and the return address, and goes
 * on to handler(). system_call() takes five arguments and then the number.
 */
#include <asm/unistd.h>

#define MARK 0x100
#define LABEL(name) .globl name; name:
#define BEGIN(name) .balign 4; .type name, %function; LABEL(name) .cfi_startproc
#define END(name) .cfi_endproc; .size name, . - name

        .text

#if defined(__x86_64__)

BEGIN(system_call)
        mov     %rcx, %r10
        mov     %r9, %rax
        syscall
LABEL(after_system_call)
        ret
END(system_call)

BEGIN(fault_with_marks)
        .irp    name, rbx, rbp, r12, r13, r14, r15
        push    %\name
        .cfi_adjust_cfa_offset 8
        .cfi_rel_offset \name, 0
        .endr
        mov     %rsp, faulting_sp(%rip)
        number = 0
        .irp    name, rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8, r9, r10, r11, r12, r13, r14, r15
        .ifnc   \name, rsp
        mov     $MARK + number, %\name
        .endif
        number = number + 1
        .endr
        stc
LABEL(faulting)
        mov     (%rax), %rax
        ud2
LABEL(recovered)
        .irp    name, r15, r14, r13, r12, rbp, rbx
        pop     %\name
        .cfi_adjust_cfa_offset -8
        .cfi_restore \name
        .endr
        ret
END(fault_with_marks)

BEGIN(handler_entry)
        mov     %rsp, entry_sp(%rip)
        mov     (%rsp), %rax
        mov     %rax, entry_return(%rip)
        jmp     handler
END(handler_entry)

        nop
LABEL(restorer)
        mov     $__NR_rt_sigreturn, %rax
        syscall

#elif defined(__aarch64__)

        .macro  store value, variable
        adrp    x9, \variable
        str     \value, [x9, :lo12:\variable]
        .endm

BEGIN(system_call)
        mov     x8, x5
        svc     #0
LABEL(after_system_call)
        ret
END(system_call)

BEGIN(fault_with_marks)
        sub     sp, sp, #96
        .cfi_def_cfa_offset 96
        .irp    n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
        str     x\n, [sp, #8 * (\n - 19)]
        .cfi_rel_offset x\n, 8 * (\n - 19)
        .endr
        mov     x10, sp
        store   x10, faulting_sp
        .irp    n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        mov     x\n, #MARK + \n
        .endr
        .irp    n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
        mov     x\n, #MARK + \n
        .endr
        cmp     x1, x0
LABEL(faulting)
        ldr     x0, [x0]
        udf     #0
LABEL(recovered)
        .irp    n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
        ldr     x\n, [sp, #8 * (\n - 19)]
        .cfi_restore x\n
        .endr
        add     sp, sp, #96
        .cfi_def_cfa_offset 0
        ret
END(fault_with_marks)

BEGIN(handler_entry)
        mov     x10, sp
        store   x10, entry_sp
        store   x29, entry_fp
        store   x30, entry_return
        b       handler
END(handler_entry)

#elif defined(__riscv)

BEGIN(system_call)
        mv      a7, a5
        ecall
LABEL(after_system_call)
        ret
END(system_call)

/* It leaves gp and tp alone. For a carry flag it has the lowest of the floating-point flags. */
BEGIN(fault_with_marks)
        addi    sp, sp, -224
        .cfi_def_cfa_offset 224
        .irp    n, 1, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27
        sd      x\n, 8 * \n(sp)
        .cfi_rel_offset \n, 8 * \n
        .endr
        sd      sp, faulting_sp, t1
        .irp    n, 1, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24
        li      x\n, MARK + \n
        .endr
        .irp    n, 25, 26, 27, 28, 29, 30, 31
        li      x\n, MARK + \n
        .endr
        fmv.d.x f31, x31
        fsflagsi 1
LABEL(faulting)
        ld      a0, MARK(zero)
        unimp
LABEL(recovered)
        .irp    n, 1, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27
        ld      x\n, 8 * \n(sp)
        .cfi_restore \n
        .endr
        addi    sp, sp, 224
        .cfi_def_cfa_offset 0
        ret
END(fault_with_marks)

BEGIN(handler_entry)
        sd      sp, entry_sp, t1
        sd      ra, entry_return, t1
        tail    handler
END(handler_entry)

#elif defined(__arm__)

/* arm_signals.c checks the frame, so these are for growing_stack.c alone. */
BEGIN(system_call)
        push    {r4, r7}
        .cfi_def_cfa_offset 8
        .cfi_rel_offset r4, 0
        .cfi_rel_offset r7, 4
        ldr     r4, [sp, #8]
        ldr     r7, [sp, #12]
        svc     #0
        pop     {r4, r7}
        .cfi_def_cfa_offset 0
        .cfi_restore r4
        .cfi_restore r7
        bx      lr
END(system_call)

BEGIN(handler_entry)
        ldr     ip, =handler
        bx      ip
END(handler_entry)

#elif defined(__sparc__)

        .irp    n, 2, 3, 6, 7
        .register %g\n, #ignore
        .endr

        .macro  store value, variable
        sethi   %hi(\variable), %g1
        stx     \value, [%g1 + %lo(\variable)]
        .endm

BEGIN(system_call)
        mov     %o5, %g1
        ta      0x6d
LABEL(after_system_call)
        retl
         nop
END(system_call)

BEGIN(fault_with_marks)
        save    %sp, -176, %sp
        .cfi_window_save
        .cfi_register 15, 31
        .cfi_def_cfa_register 30
        store   %sp, faulting_sp
        .irp    n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15
        mov     MARK + \n, %r\n
        .endr
        .irp    n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
        mov     MARK + \n, %r\n
        .endr
        wr      %g0, MARK, %y
        cmp     %g1, %g2
LABEL(faulting)
        ldx     [%g0 + MARK], %o0
        illtrap 0
LABEL(recovered)
        ret
         restore %o0, 0, %o0
END(fault_with_marks)

BEGIN(handler_entry)
        store   %sp, entry_sp
        add     %o7, 8, %o3
        store   %o3, entry_return
        ba      handler
         nop
END(handler_entry)

        nop
LABEL(restorer)
        mov     __NR_rt_sigreturn, %g1
        ta      0x6d

#endif

        .section .note.GNU-stack, "", %progbits
