/* Signals as programs use them through glibc. Each kind calls a function named after it. */
#include "handlers.h"

#include <setjmp.h>
#include <signal.h>
#include <stddef.h>

static sigjmp_buf way_out;
static char other_stack[65536];
static volatile int score;

SEPARATE void in_plain(void)
{
    score += 1;
}
SEPARATE void in_nested(void)
{
    score += 10;
}
SEPARATE void in_fault(void)
{
    score += 100;
}
SEPARATE void after_jump(void)
{
    score += 1000;
}

SEPARATE void on_plain(int number)
{
    in_plain();
    opaque(number);
}

SEPARATE void on_inner(int number)
{
    in_nested();
    opaque(number);
}

SEPARATE void on_outer(int number)
{
    raise(SIGALRM);
    opaque(number);
}

SEPARATE void on_fault(int number)
{
    in_fault();
    siglongjmp(way_out, number);
}

SEPARATE void store_to(volatile int *address)
{
    *address = 1;
}

SEPARATE void survive_faults(void)
{
    if (!sigsetjmp(way_out, 1))
        store_to((int *)opaque(0));
    after_jump();
    if (!sigsetjmp(way_out, 1))
        ((void (*)(void))opaque(0))();
    after_jump();
    opaque(0);
}

static void install(int number, void (*handler)(int), int flags)
{
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

int main(void)
{
    sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, NULL);
    install(SIGUSR1, on_plain, 0);
    install(SIGUSR2, on_outer, SA_ONSTACK);
    install(SIGALRM, on_inner, SA_ONSTACK);
    install(SIGSEGV, on_fault, 0);
    raise(SIGUSR1);
    raise(SIGUSR2);
    survive_faults();
    install(SIGSEGV, on_fault, SA_ONSTACK);
    survive_faults();
    return score != 4411;
}
