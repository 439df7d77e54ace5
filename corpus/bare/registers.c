/* Every callee-saved register in use, a prologue that only one path runs, and stack arguments. */
#include "bare.h"

#include <stdarg.h>

SEPARATE long successor(long value)
{
    return opaque(value) + 1;
}

SEPARATE long sum_of(long count, ...)
{
    va_list arguments;
    va_start(arguments, count);
    long sum = 0;
    while (count-- > 0)
        sum += va_arg(arguments, long);
    va_end(arguments);
    return successor(sum) - 1;
}

SEPARATE long crowded(long start)
{
    long a = successor(start);
    long b = successor(a);
    long c = successor(b);
    long d = successor(c);
    long e = successor(d);
    long f = successor(e);
    long g = successor(f);
    long h = successor(g);
    long i = successor(h);
    long j = successor(i);
    long k = successor(j);
    return sum_of(11, a, b, c, d, e, f, g, h, i, j, k) + opaque(start);
}

/** The early return needs no frame, so an optimiser moves the prologue below it. */
SEPARATE long shrink_wrapped(long value)
{
    if (__builtin_expect(value < 100, 1))
        return value;
    long first = crowded(value);
    return opaque(successor(value)) + first;
}

int main(void)
{
    return shrink_wrapped(opaque(7)) != 7 || shrink_wrapped(opaque(100)) != 101 + 12 * 100 + 66;
}
