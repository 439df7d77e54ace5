/* Built with a frame pointer and no unwind tables, so an unwinder must fall back or give up. */
#include "bare.h"

SEPARATE long without_cfi(long (*callback)(long), long count)
{
    long sum = 0;
    for (long i = 1; i <= count; i++)
        sum += callback(i);
    return sum;
}
