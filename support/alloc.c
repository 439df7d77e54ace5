#include "support/alloc.h"

#include "support/shortage.h"

#include <stdlib.h>

void *allocate(size_t count, size_t size)
{
    void *items = calloc(count ? count : 1, size ? size : 1);
    if (!items)
        exit_for_errno();
    return items;
}

void *grow_capacity(void *items, size_t *capacity, size_t needed, size_t size)
{
    *capacity = needed > *capacity * 2 ? needed : *capacity * 2;
    items = reallocarray(items, *capacity, size);
    if (!items)
        exit_for_errno();
    return items;
}
