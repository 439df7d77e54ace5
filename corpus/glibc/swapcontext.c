/* A coroutine on a stack of its own, which yields from a nested call and at last returns. */
#include <ucontext.h>

static ucontext_t consumer;
static ucontext_t producer;
static _Alignas(16) char producer_stack[1 << 16];
static volatile int yielded;

__attribute__((noinline)) void yield(int value)
{
    yielded = value;
    swapcontext(&producer, &consumer);
    yielded = 0;
}

void produce_squares(void)
{
    for (int i = 1; i <= 3; i++)
        yield(i * i);
}

__attribute__((noinline)) int next_value(void)
{
    swapcontext(&consumer, &producer);
    return yielded;
}

int main(void)
{
    if (getcontext(&producer) != 0)
        return 1;
    producer.uc_stack.ss_sp = producer_stack;
    producer.uc_stack.ss_size = sizeof producer_stack;
    producer.uc_link = &consumer;
    makecontext(&producer, produce_squares, 0);

    int sum = 0;
    for (int value = next_value(); value; value = next_value())
        sum += value;
    return sum != 1 + 4 + 9;
}
