/* Vectors that live across calls. Under Windows they stay in xmm6 to xmm15, which callees save. */
#include "bare.h"

typedef double pair __attribute__((vector_size(16)));

SEPARATE pair twice(pair value)
{
    __asm__ volatile("" : "+x"(value));
    return value + value;
}

SEPARATE pair inner(pair start, long count)
{
    char *bytes = __builtin_alloca(count);
    *bytes = 0;
    escape(bytes);
    pair a = twice(start);
    pair b = twice(a);
    return twice(b) + a + b;
}

SEPARATE pair outer(pair start)
{
    pair a = twice(start);
    pair b = twice(a);
    pair c = twice(b);
    pair d = twice(c);
    pair e = twice(d);
    pair f = twice(e);
    pair g = twice(f);
    pair h = twice(g);
    pair i = twice(h);
    pair j = twice(i);
    return inner(start, opaque(24)) + a + b + c + d + e + f + g + h + i + j;
}

int main(void)
{
    pair sum = outer((pair){1, 3});
    return sum[0] != 14 + 2046 || sum[1] != 3 * (14 + 2046);
}
