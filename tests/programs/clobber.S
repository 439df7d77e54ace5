/* A signal handler that spoils the flags and the scratch registers, all of which must come back. */
        .text
        .balign 4
        .globl  clobber
        .type   clobber, %function
clobber:
        .cfi_startproc
#if defined(__x86_64__)
        .irp    name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
        not     %\name
        .endr
        .irp    n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        pcmpeqb %xmm\n, %xmm\n
        .endr
        cmp     %eax, %eax
        ret
#elif defined(__aarch64__)
        .irp    n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
        mvn     x\n, x\n
        .endr
        .irp    n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 30, 31
        mvn     v\n\().16b, v\n\().16b
        .endr
        cmp     x0, x0
        ret
#elif defined(__riscv)
        .irp    n, 5, 6, 7, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29, 30, 31
        not     x\n, x\n
        fmv.d.x f\n, x\n
        .endr
        fsrmi   1
        ret
#elif defined(__arm__)
        .irp    n, 0, 1, 2, 3, 12
        mvn     r\n, r\n
        .endr
        .irp    n, 0, 1, 2, 3, 4, 5, 6, 7
        vmov    d\n, r0, r1
        .endr
        cmp     r0, r0
        bx      lr
#else
        .irp    n, 1, 4, 5, 8, 9, 10, 11, 12, 13
        not     %r\n
        .endr
        wr      %g0, 0x555, %y
        rd      %ccr, %g1
        retl
         wr     %g1, 0xff, %ccr
#endif
        .cfi_endproc
        .size   clobber, . - clobber

        .section .note.GNU-stack, "", %progbits
