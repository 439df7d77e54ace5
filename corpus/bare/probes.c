/* Frames of many pages, which -fstack-clash-protection allocates a page at a time. */
#include "bare.h"

SEPARATE long mark_ends(char *bytes, long size)
{
    bytes[0] = 1;
    bytes[size - 1] = 2;
    escape(bytes);
    return bytes[0] + bytes[size - 1];
}

SEPARATE long dynamic(long size)
{
    return opaque(mark_ends(__builtin_alloca(size), size));
}

/** Large enough to be probed in a loop, with the CFA in a scratch register. */
SEPARATE long looped(void)
{
    char bytes[300000];
    return mark_ends(bytes, sizeof bytes) + dynamic(opaque(70000));
}

/** Small enough for its probes to be written out. */
SEPARATE long unrolled(void)
{
    char bytes[10000];
    return mark_ends(bytes, sizeof bytes) + looped();
}

int main(void)
{
    return unrolled() != 3 + 3 + 3;
}
