/*
 * Two coroutines, made and switched by hand in one of the ways that libraries have, for x86_64 and
 * AArch64. The stacks are dirty, and lie where STACKS says.
 */
#undef _FORTIFY_SOURCE // Its longjmp() refuses to go to another stack.
#include <alloca.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

#define FUNCTION __attribute__((noinline))
#define NO_TAIL_CALL __asm__ volatile("" ::: "memory")

#define STACK_SIZE 16384L
#ifndef STACKS
#define STACKS in_data
#endif

struct context {
    void *sp;
    jmp_buf buffer;
};

static struct context scheduler;
static struct context tasks[2];
static struct context *volatile running;

void task(void);

#ifdef BY_RETURN // As boost.context: the saved registers are on the stack, and `ret` goes on.

void swap(struct context *from, struct context *to);

#ifdef __x86_64__
enum {
    SAVED_WORDS = 8,
    PC_WORD = 6
};
__asm__(".text; .type swap, @function; swap:"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15;"
        "mov %rsp, (%rdi); mov (%rsi), %rsp;"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret; .size swap, .-swap");
#else
enum {
    SAVED_WORDS = 12,
    PC_WORD = 11
};
#define EACH_PAIR(op)                                                                              \
    op " x19, x20, [sp];" op " x21, x22, [sp, 16];" op " x23, x24, [sp, 32];" op                   \
       " x25, x26, [sp, 48];" op " x27, x28, [sp, 64];" op " x29, x30, [sp, 80];"
#define CHANGE_SP "mov x2, sp; str x2, [x0]; ldr x2, [x1]; mov sp, x2;"
__asm__(".text; .type swap, @function; swap: sub sp, sp, 96;" EACH_PAIR("stp")
            CHANGE_SP EACH_PAIR("ldp") "add sp, sp, 96; ret; .size swap, .-swap");
#endif

FUNCTION static void make(char *stack)
{
    void **saved = (void **)(stack + STACK_SIZE) - SAVED_WORDS;
    saved[PC_WORD] = task;
    running->sp = saved;
}

#else

#define swap(from, to)                                                                             \
    if (!_setjmp((from)->buffer))                                                                  \
    _longjmp((to)->buffer, 1)

#ifdef BY_HANDLER // As GNU Pth: a handler on the new stack returns, and is then jumped into.

FUNCTION void start(int number)
{
    (void)number;
    if (_setjmp(running->buffer))
        task();
    NO_TAIL_CALL;
}

FUNCTION static void make(char *stack)
{
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = STACK_SIZE}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = start, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

#else // BY_ALLOCA, as libdill: the sp leaps to the new stack, and a call is made there.

FUNCTION void start(void)
{
    swap(running, &scheduler);
    task();
    NO_TAIL_CALL;
}

FUNCTION void make(char *stack)
{
    if (_setjmp(scheduler.buffer))
        return;
    char *volatile gap = alloca((char *)__builtin_frame_address(0) - (stack + STACK_SIZE - 256));
    (void)gap;
    start();
    NO_TAIL_CALL;
}

#endif
#endif

FUNCTION void in_task(void)
{
    NO_TAIL_CALL;
}

FUNCTION void in_scheduler(void)
{
    NO_TAIL_CALL;
}

FUNCTION void yield(void)
{
    swap(running, &scheduler);
    in_task();
    NO_TAIL_CALL;
}

FUNCTION void task(void)
{
    for (;;)
        yield();
}

FUNCTION void resume(void)
{
    swap(&scheduler, running);
    in_scheduler();
    NO_TAIL_CALL;
}

int main(void)
{
    static _Alignas(16) char in_data[2 * STACK_SIZE];
    _Alignas(16) char in_frame[2 * STACK_SIZE];
    char *in_heap = malloc(2 * STACK_SIZE);
    (void)in_data, (void)in_frame;
    char *stacks = STACKS;
    for (int i = 0; i < 2; i++) {
        ((volatile long *)(stacks + (i + 1) * STACK_SIZE))[-1] = 12345;
        running = &tasks[i];
        make(stacks + i * STACK_SIZE);
    }
    for (int i = 0; i < 6; i++) {
        running = &tasks[i % 2];
        resume();
    }
    free(in_heap);
    return 0;
}
