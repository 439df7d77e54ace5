/* Recursion deeper than SPARC's eight register windows, with values live across every call. */
#include "bare.h"

SEPARATE long sum_of_squares_and_cubes(long n)
{
    if (n == 0)
        return 0;
    long square = opaque(n * n);
    long cube = opaque(square * n);
    long rest = opaque(sum_of_squares_and_cubes(n - 1));
    return rest + opaque(square) + opaque(cube);
}

/** Rises and falls across the point where windows spill. */
SEPARATE long fibonacci(long n)
{
    if (n < 2)
        return n;
    long larger = opaque(fibonacci(n - 1));
    return opaque(fibonacci(n - 2)) + larger;
}

SEPARATE long descend(long depth)
{
    return depth ? opaque(descend(depth - 1)) + depth : opaque(fibonacci(opaque(6)));
}

int main(void)
{
    const long n = 20;
    long triangle = n * (n + 1) / 2;
    long expected = triangle * (2 * n + 1) / 3 + triangle * triangle;
    return sum_of_squares_and_cubes(opaque(n)) != expected || descend(opaque(4)) != 10 + 8;
}
