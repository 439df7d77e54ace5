/* x86_64. The signal trampoline begins at the byte after another function, and has a table of its
   own only WITH_FDE. */
    .text
    .globl _start
    .type _start, @function
_start:
    .cfi_startproc
    .cfi_undefined rip
    mov $13, %eax /* rt_sigaction(SIGUSR1) */
    mov $10, %edi
    lea action(%rip), %rsi
    xor %edx, %edx
    mov $8, %r10d
    syscall
    mov $39, %eax /* getpid */
    syscall
    mov %eax, %edi
    mov $10, %esi
    mov $62, %eax /* kill */
    syscall
    mov $60, %eax /* exit */
    xor %edi, %edi
    syscall
    .cfi_endproc
    .size _start, . - _start

    .type handler, @function
handler:
    .cfi_startproc
    ret
    .cfi_endproc
    .size handler, . - handler

    .type restorer, @function
restorer:
#ifdef WITH_FDE
    .cfi_startproc simple
    .cfi_signal_frame
    .cfi_escape 0x0f, 4, 0x77, 0xa0, 0x01, 0x06 /* The CFA is at rsp + 160. */
    .cfi_escape 0x10, 16, 3, 0x77, 0xa8, 0x01   /* rip is at rsp + 168. */
#endif
    mov $15, %eax
    syscall
#ifdef WITH_FDE
    .cfi_endproc
#endif
    .size restorer, . - restorer

    .data
action:
    .quad handler, 0x04000000 /* SA_RESTORER */, restorer, 0
