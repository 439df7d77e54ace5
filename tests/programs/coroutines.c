/* Three coroutines that take turns, with stacks on the heap, in bss and inside main's frame. */
#include <stdlib.h>
#include <ucontext.h>

enum {
    COUNT = 3,
    STACK_SIZE = 16384,
    ROUNDS = 2,
};

static ucontext_t scheduler;
static ucontext_t tasks[COUNT];
static char bss_stack[STACK_SIZE];
static volatile int total;

#define PROBE(name, amount)                                                                        \
    __attribute__((noinline)) void name(void)                                                      \
    {                                                                                              \
        total += (amount);                                                                         \
    }
PROBE(in_task, 1)
PROBE(in_scheduler, 100)

/** The last task yields to the scheduler, and the others straight to the next task. */
__attribute__((noinline)) void pass_on(int self)
{
    swapcontext(&tasks[self], self + 1 < COUNT ? &tasks[self + 1] : &scheduler);
    in_task();
    total += 10;
}

void task(int self)
{
    for (int i = 0; i < ROUNDS; i++)
        pass_on(self);
    total += 10000;
}

__attribute__((noinline)) void schedule(int first)
{
    swapcontext(&scheduler, &tasks[first]);
    in_scheduler();
    total += 1000;
}

__attribute__((noinline)) static void prepare(int index, void *stack)
{
    getcontext(&tasks[index]);
    tasks[index].uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    tasks[index].uc_link = &scheduler;
    makecontext(&tasks[index], (void (*)(void))task, 1, index);
}

int main(void)
{
    char local_stack[STACK_SIZE];
    prepare(0, malloc(STACK_SIZE));
    prepare(1, bss_stack);
    prepare(2, local_stack);
    for (int i = 0; i < ROUNDS; i++)
        schedule(0);
    for (int i = 0; i < COUNT; i++)
        schedule(i);
    return total != COUNT * ROUNDS * 11 + (ROUNDS + COUNT) * 1100 + COUNT * 10000;
}
