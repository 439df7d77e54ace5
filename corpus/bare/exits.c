/* Functions with several ways out: more than one epilogue, a cold part, and landing pads. */
#include "bare.h"

static long cleanups;

SEPARATE long twice(long value)
{
    return 2 * opaque(value);
}

/** Code follows an epilogue, so gcc remembers the body's rules and restores them. */
SEPARATE long three_exits(long value)
{
    long first = twice(value);
    if (first < 4)
        return twice(first + value);
    long second = twice(first);
    if (second < 12)
        return first + second;
    return opaque(twice(second)) + first + value;
}

__attribute__((cold)) SEPARATE long complain(long value)
{
    return opaque(value) + 1;
}

/** gcc moves the rare path to a part with an FDE of its own, which begins inside the frame. */
SEPARATE long with_cold_part(long value)
{
    long result = twice(value);
    if (result > 10)
        result = complain(result) + twice(value) + value;
    return opaque(twice(result)) + value;
}

static void clean_up(const long *held)
{
    cleanups += twice(*held);
}

/** With -fexceptions its CIE names a personality, and its FDE an LSDA. */
SEPARATE long with_cleanups(long (*may_throw)(long), long value)
{
    __attribute__((cleanup(clean_up))) long outer = value;
    long result = may_throw(outer);
    __attribute__((cleanup(clean_up))) long inner = result;
    return may_throw(inner);
}

int main(void)
{
    long (*callee)(long) = twice;
    escape(&callee);
    long exits = three_exits(opaque(1)) + three_exits(opaque(2)) + three_exits(opaque(3));
    long parts = with_cold_part(opaque(1)) + with_cold_part(opaque(6));
    return exits != 6 + 12 + 33 || parts != 5 + 68 || with_cleanups(callee, opaque(1)) != 4 ||
           cleanups != 6;
}
