/* Frames whose size is known only at run time, and changes while they live. */
#include "bare.h"

SEPARATE long fill_and_sum(long *cells, long count)
{
    for (long i = 0; i < count; i++)
        cells[i] = opaque(i + 1);
    escape(cells);
    long sum = 0;
    for (long i = 0; i < count; i++)
        sum += opaque(cells[i]);
    return sum;
}

/** The stack pointer falls in every round. */
SEPARATE long growing(long rounds)
{
    long sum = 0;
    for (long count = 1; count <= rounds; count++)
        sum += fill_and_sum(__builtin_alloca(count * sizeof(long)), count);
    return sum;
}

/** The stack pointer falls and rises again in every round. */
SEPARATE long scoped(long rounds)
{
    long sum = 0;
    for (long count = 1; count <= rounds; count++) {
        long cells[count];
        sum += fill_and_sum(cells, count) + growing(count);
    }
    return sum;
}

int main(void)
{
    // Three triangular numbers and three tetrahedral ones.
    return scoped(opaque(3)) != (1 + 3 + 6) + (1 + 4 + 10);
}
