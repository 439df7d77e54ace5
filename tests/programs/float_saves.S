/* RISC-V. `inner` saves 32 bits of fs0 at SLOT, and says that they are at -16, unless SILENT. */
    .text
    .globl _start
    .type _start, @function
_start:
    .cfi_startproc
    .cfi_undefined ra
    li t0, 0x3fc00000
    sw t0, 0(sp)
    flw fs0, 0(sp)
    call inner
    call leave
    .cfi_endproc
    .size _start, . - _start

    .type inner, @function
inner:
    .cfi_startproc
    addi sp, sp, -32
    .cfi_def_cfa_offset 32
    fsw fs0, (32 + SLOT)(sp)
#ifndef SILENT
    .cfi_offset 40, -16
#endif
    fmv.w.x fs0, zero
    flw fs0, (32 + SLOT)(sp)
    .cfi_restore 40
    addi sp, sp, 32
    .cfi_def_cfa_offset 0
    ret
    .cfi_endproc
    .size inner, . - inner

    .type leave, @function
leave:
    .cfi_startproc
    li a0, 0
    li a7, 93
    ecall
    .cfi_endproc
    .size leave, . - leave
