/* Jumps that abandon several frames at once, with ordinary calls after each. */
#include <setjmp.h>

static jmp_buf landing;
static volatile int entered;
static volatile int returned;

__attribute__((noinline)) void descend(int depth)
{
    entered++;
    if (depth == 0)
        longjmp(landing, 1);
    if (depth > 0)
        descend(depth - 1);
    returned++;
}

__attribute__((noinline)) int jumps_back(int depth)
{
    if (setjmp(landing))
        return 1;
    descend(depth);
    return 0;
}

int main(void)
{
    int jumps = jumps_back(3);
    jumps += jumps_back(-1);
    jumps += jumps_back(1);
    return jumps != 2 || entered != 4 + 1 + 2 || returned != 1;
}
