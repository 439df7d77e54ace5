/* Jumps that leave a function and jumps that do not: tail calls, pointers and a jump table. */
#include "bare.h"

typedef long operation(long);

SEPARATE long twice(long value)
{
    return 2 * opaque(value);
}

SEPARATE long successor(long value)
{
    return opaque(value) + 1;
}

/** Has a frame, and takes it down before its tail call. */
SEPARATE long twice_successor(long value)
{
    return twice(successor(value));
}

SEPARATE long apply(operation *function, long value)
{
    return function(value);
}

SEPARATE long apply_twice(operation *function, long value)
{
    return function(function(value));
}

long is_odd(long n);

SEPARATE long is_even(long n)
{
    return n == 0 ? 1 : is_odd(n - 1);
}

SEPARATE long is_odd(long n)
{
    return n == 0 ? 0 : is_even(n - 1);
}

SEPARATE long step(long opcode, long value)
{
    switch (opcode) {
    case 0:
        return successor(value);
    case 1:
        return apply(twice, value);
    case 2:
        return apply_twice(successor, value) + value;
    case 3:
        return twice_successor(value);
    case 4:
        return value - 7;
    case 5:
        return value + is_even(opaque(6));
    case 6:
        return apply_twice(twice_successor, value);
    default:
        return -value;
    }
}

int main(void)
{
    // 1, 2, 4, 10, 22, 15, 16, 70, -70
    long value = 1;
    for (long opcode = 0; opcode < 8; opcode++)
        value = step(opaque(opcode), value);
    return value != -70;
}
