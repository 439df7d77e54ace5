/* Functions with unwind tables on both sides of one without, which is in no_cfi_middle.c. */
#include "bare.h"

long without_cfi(long (*callback)(long), long count);

SEPARATE long square(long value)
{
    return opaque(value) * value;
}

SEPARATE long outer(long count)
{
    return opaque(without_cfi(square, count)) + count;
}

int main(void)
{
    return outer(opaque(5)) != (1 + 4 + 9 + 16 + 25) + 5;
}
