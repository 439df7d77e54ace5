/*
 * An over-aligned local beside alloca. On x86_64, gcc then keeps the incoming stack pointer in a
 * register and describes the frame with DWARF expressions.
 */
#include "bare.h"

enum {
    ALIGNMENT = 64,
    CELL_COUNT = 8,
};

SEPARATE long fill(long *cells, long count)
{
    for (long i = 0; i < count; i++)
        cells[i] = opaque(i);
    escape(cells);
    return cells[count - 1];
}

SEPARATE long aligned_with_alloca(long count)
{
    _Alignas(ALIGNMENT) long fixed[CELL_COUNT];
    long *varying = __builtin_alloca(count * sizeof(long));
    long sum = fill(fixed, CELL_COUNT) + fill(varying, count);
    return sum + (opaque((long)fixed) & (ALIGNMENT - 1));
}

SEPARATE long aligned_only(long count)
{
    _Alignas(ALIGNMENT) long fixed[CELL_COUNT];
    long sum = fill(fixed, CELL_COUNT) + aligned_with_alloca(count);
    return sum + (opaque((long)fixed) & (ALIGNMENT - 1));
}

int main(void)
{
    return aligned_only(opaque(5)) != 7 + 7 + 4;
}
