/*
 * SPARC: every kind of transfer, taken and not, annulled and not, under every condition.
 * It returns 0 if %y and the flags outlast it all.
 */
        .macro  both_ways branch, operand:vararg
        \branch \operand 1f
         add    %l0, 1, %l0
        add     %l0, 2, %l0
1:      \branch,a \operand 2f
         add    %l0, 4, %l0
        add     %l0, 8, %l0
2:
        .endm

        .macro  under_flags flags
        wr      %g0, \flags, %ccr
        .irp    condition, a, n, e, ne, g, le, ge, l, gu, leu, cc, cs, pos, neg, vc, vs
        both_ways b\condition
        both_ways b\condition, %icc,
        both_ways b\condition, %xcc,
        .endr
        rd      %ccr, %l1
        xor     %l1, \flags, %l1
        or      %i0, %l1, %i0
        .endm

        .text
        .balign 4
        .globl  main
        .type   main, %function
main:
        .cfi_startproc
        save    %sp, -176, %sp
        .cfi_window_save
        .cfi_register 15, 31
        .cfi_def_cfa_register 30
        clr     %i0
        wr      %g0, 0x123, %y
        .irp    flags, 0x04, 0x48, 0x81, 0x12, 0x2a, 0xa0
        under_flags \flags
        .endr
        .irp    value, -1, 0, 1
        mov     \value, %l2
        .irp    condition, z, lez, lz, nz, gz, gez
        both_ways br\condition, %l2,
        .endr
        .endr

        mov     3, %l2
3:      brnz,pt %l2, 3b
         dec    %l2
        mov     3, %l2
4:      deccc   %l2
        bne,a   4b
         nop

        call    leaf
         nop
        set     windowed, %l1
        jmpl    %l1, %o7
         clr    %l1
        set     5f, %l1
        jmp     %l1
         clr    %l1
        illtrap 0
5:      rd      %y, %l1
        xor     %l1, 0x123, %l1
        or      %i0, %l1, %i0
        movrnz  %i0, 1, %i0
        ret
         restore
        .cfi_endproc
        .size   main, . - main

        .type   leaf, %function
leaf:
        .cfi_startproc
        retl
         nop
        .cfi_endproc
        .size   leaf, . - leaf

        .type   windowed, %function
windowed:
        .cfi_startproc
        save    %sp, -176, %sp
        .cfi_remember_state
        .cfi_window_save
        .cfi_register 15, 31
        .cfi_def_cfa_register 30
        return  %i7 + 8
        .cfi_restore_state
         nop
        .cfi_endproc
        .size   windowed, . - windowed

        .section .note.GNU-stack, "", %progbits
