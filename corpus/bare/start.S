/* The entry point and the exit call of a program without libc. The CFI marks _start outermost. */

#ifdef DEBUG_FRAME_ONLY
        .cfi_sections .debug_frame
#endif

#define BEGIN(name) .globl name; .type name, %function; name: .cfi_startproc
#define END(name) .cfi_endproc; .size name, . - name

        .text

#if defined(__x86_64__)
#define SYS_EXIT 60

BEGIN(_start)
        .cfi_undefined rip
        xor     %ebp, %ebp
        call    main
        mov     %eax, %edi
        mov     $SYS_EXIT, %eax
        syscall
END(_start)

BEGIN(exit_program)
        mov     $SYS_EXIT, %eax
        syscall
END(exit_program)

#elif defined(__aarch64__)
#define SYS_EXIT 93

        .balign 4
BEGIN(_start)
        .cfi_undefined x30
        mov     x29, #0
        mov     x30, #0
        bl      main
        mov     x8, #SYS_EXIT
        svc     #0
END(_start)

BEGIN(exit_program)
        mov     x8, #SYS_EXIT
        svc     #0
END(exit_program)

#elif defined(__sparc__)
#define SYS_EXIT 1
#define SYSCALL_TRAP 0x6d
#define DWARF_O7 15
/* The kernel leaves room to save a window, but not for the six arguments a callee may store. */
#define ARGUMENT_AREA 48

        .balign 4
BEGIN(_start)
        .cfi_undefined DWARF_O7
        mov     %g0, %fp
        sub     %sp, ARGUMENT_AREA, %sp
        .cfi_adjust_cfa_offset ARGUMENT_AREA
        call    main
         nop
        mov     SYS_EXIT, %g1
        ta      SYSCALL_TRAP
END(_start)

BEGIN(exit_program)
        mov     SYS_EXIT, %g1
        ta      SYSCALL_TRAP
END(exit_program)

#elif defined(__riscv)
#define SYS_EXIT 93

        .balign 2
BEGIN(_start)
        .cfi_undefined ra
        .option push
        .option norelax
        lla     gp, __global_pointer$
        .option pop
        li      s0, 0
        call    main
        li      a7, SYS_EXIT
        ecall
END(_start)

BEGIN(exit_program)
        li      a7, SYS_EXIT
        ecall
END(exit_program)

#elif defined(__arm__)
#define SYS_EXIT 1

        .cfi_sections .debug_frame
        .arm
        .balign 4
BEGIN(_start)
        .fnstart
        .cantunwind
        .cfi_undefined lr
        mov     fp, #0
        mov     lr, #0
        bl      main
        mov     r7, #SYS_EXIT
        svc     #0
        .fnend
END(_start)

BEGIN(exit_program)
        .fnstart
        mov     r7, #SYS_EXIT
        .cfi_undefined r7
        svc     #0
        .fnend
END(exit_program)

/* EHABI's entries refer to their personality routines, which only an exception would call. */
        .globl  __aeabi_unwind_cpp_pr0, __aeabi_unwind_cpp_pr1
        .set    __aeabi_unwind_cpp_pr0, 0
        .set    __aeabi_unwind_cpp_pr1, 0

#else
#error "no entry point for this architecture"
#endif

        .section .note.GNU-stack, "", %progbits
