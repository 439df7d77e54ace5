/* Calls of several shapes, to be built with frame pointers and without tables. */
#include <alloca.h>
#include <stdarg.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

static volatile int sink;

APART int leaf(int value)
{
    return value * 3 + sink;
}

APART int with_alloca(int size)
{
    volatile char *bytes = alloca((size_t)size);
    bytes[0] = 1;
    return leaf(bytes[0]) + bytes[0];
}

APART int variadic(int count, ...)
{
    va_list list;
    va_start(list, count);
    int size = va_arg(list, int);
    va_end(list);
    return with_alloca(size) + count;
}

APART int tail(int value)
{
    return variadic(value, 40);
}

APART int compare(const void *left, const void *right)
{
    volatile int locals[20] = {*(const int *)left};
    return tail(locals[0]) - *(const int *)right;
}

int main(void)
{
    int numbers[] = {2, 1};
    qsort(numbers, 2, sizeof *numbers, compare);
    return numbers[0] < 0;
}
