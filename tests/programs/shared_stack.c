/* Two coroutines that take turns on one stack, which is copied out and back. They wait at one sp.
 */
#include <string.h>
#include <ucontext.h>

#define SEPARATE __attribute__((noinline))

enum {
    COUNT = 2,
    STACK_SIZE = 1024,
};

static ucontext_t scheduler;
static ucontext_t tasks[COUNT];
static _Alignas(16) char stack[STACK_SIZE];
static char copies[COUNT][STACK_SIZE];
static int current;
static volatile int total;

SEPARATE void resumed(void)
{
    total++;
}

SEPARATE void yield(void)
{
    swapcontext(&tasks[current], &scheduler);
    resumed();
    total++;
}

SEPARATE void first(void)
{
    yield();
    total += 10;
}

SEPARATE void second(void)
{
    yield();
    total += 100;
}

int main(void)
{
    for (int i = 0; i < 2 * COUNT; i++) {
        current = i % COUNT;
        memcpy(stack, copies[current], STACK_SIZE);
        if (i < COUNT) {
            getcontext(&tasks[current]);
            tasks[current].uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
            tasks[current].uc_link = &scheduler;
            makecontext(&tasks[current], current ? second : first, 0);
        }
        swapcontext(&scheduler, &tasks[current]);
        memcpy(copies[current], stack, STACK_SIZE);
    }
    return total != 114;
}
