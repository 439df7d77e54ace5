/* The sandbox's ways in and out: of the kernel, and of a walk. See sandbox.h. */
#include <asm/unistd.h>

#define STACK_SIZE 16384
#define SIGPROF 27
/* Offsets in the kernel's struct rt_sigframe. */
#define CONTEXT 8
#define SAVED(index) (48 + 8 * (index))
#define INFO 312

    .globl truestack_start, system_call, after_system_call, return_from_signal
    .globl call_walk, enter_handler, leave_walk
    .lcomm stack, STACK_SIZE
    .lcomm walkers_sp, 8
    .text

/* The stack that the kernel gave will be unmapped. */
truestack_start:
    lea stack + STACK_SIZE(%rip), %rsp
    and $-16, %rsp
    call serve

return_from_signal:
    mov $__NR_rt_sigreturn, %eax
    jmp 1f
system_call:
    mov 8(%rsp), %rax
    mov %rcx, %r10
1:  syscall
after_system_call:
    ret

call_walk:
    .irp register, rbx, rbp, r12, r13, r14, r15
    push %\register
    .endr
    mov %rsp, walkers_sp(%rip)
    push %rax
    call *%rdi

enter_handler:
    mov %rsi, %rsp
    mov %rdi, %r11
    mov SAVED(0)(%rsp), %r8
    mov SAVED(1)(%rsp), %r9
    mov SAVED(2)(%rsp), %r10
    mov SAVED(4)(%rsp), %r12
    mov SAVED(5)(%rsp), %r13
    mov SAVED(6)(%rsp), %r14
    mov SAVED(7)(%rsp), %r15
    mov SAVED(10)(%rsp), %rbp
    mov SAVED(11)(%rsp), %rbx
    mov SAVED(14)(%rsp), %rcx
    mov $SIGPROF, %edi
    lea INFO(%rsp), %rsi
    lea CONTEXT(%rsp), %rdx
    xor %eax, %eax
    jmp *%r11

leave_walk:
    mov %rdi, %rax
    mov walkers_sp(%rip), %rsp
    .irp register, r15, r14, r13, r12, rbp, rbx
    pop %\register
    .endr
    ret

    .section .note.GNU-stack, "", @progbits
