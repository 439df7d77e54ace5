/*
 * Recursion runs into a protected page of the stack, and the handler lifts the protection. On SPARC
 * the windows that could not be spilled must survive that. It is linked with signal_frame.S.
 */
#include "handlers.h"

#include <asm/unistd.h>
#include <linux/mman.h>
#include <linux/signal.h>

typedef unsigned long word;

enum {
    PAGE = 8192,
    DEPTH = 100,
};

long system_call(word a, word b, word c, word d, word e, word number);
extern const char handler_entry[], restorer[];

word faulting_sp, entry_sp, entry_fp, entry_return;
static char other_stack[65536] __attribute__((aligned(16)));
static word guard;
static volatile int faults;

SEPARATE void handler(void)
{
    faults++;
    system_call(guard, PAGE, PROT_READ | PROT_WRITE, 0, 0, __NR_mprotect);
}

SEPARATE long sum(long depth)
{
#ifndef __sparc__
    volatile char locals[256];
    locals[0] = 0;
#endif
    return depth ? opaque(sum(depth - 1)) + depth : 0;
}

int main(void)
{
    stack_t stack = {.ss_sp = other_stack, .ss_size = sizeof other_stack};
    system_call((word)&stack, 0, 0, 0, 0, __NR_sigaltstack);
    word action[5] = {(word)handler_entry, SA_ONSTACK};
#if defined(__x86_64__)
    action[1] |= SA_RESTORER;
    action[2] = (word)restorer;
#endif
#if defined(__sparc__)
    system_call(SIGSEGV, (word)action, 0, (word)restorer - 8, 8, __NR_rt_sigaction);
#else
    system_call(SIGSEGV, (word)action, 0, 8, 0, __NR_rt_sigaction);
#endif
    guard = (((word)&stack - PAGE / 8) & -(word)PAGE) - PAGE;
    system_call(guard, PAGE, PROT_NONE, 0, 0, __NR_mprotect);
    return sum(DEPTH) != DEPTH * (DEPTH + 1) / 2 || faults != 1;
}
