/*
 * A function that ends in a call which never returns, so that its return address is the first
 * byte of its neighbour. The neighbour runs first, and leaves its rule in an unwinder's cache.
 */
#include "bare.h"

SEPARATE __attribute__((noreturn)) void finish(const long *cells, long count)
{
    long sum = 0;
    for (long i = 0; i < count; i++)
        sum += opaque(cells[i]);
    exit_program(sum != 2 + 3 + 4 + 5);
}

long neighbour(long value);

SEPARATE void last_words(long first)
{
    long cells[4];
    for (long i = 0; i < 4; i++)
        cells[i] = neighbour(first + i);
    finish(cells, opaque(4));
}

SEPARATE long neighbour(long value)
{
    return opaque(value) + 1;
}

int main(void)
{
    last_words(neighbour(opaque(0)));
    return 1;
}
