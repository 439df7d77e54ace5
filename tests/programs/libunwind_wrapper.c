/* An unwinder that leaves all the work to the shared libunwind, and says when it runs. */
#include <stdio.h>

int unw_backtrace(void **pcs, int size);

int backtrace(void **pcs, int size)
{
    fputs("walking\n", stderr);
    return unw_backtrace(pcs, size);
}
