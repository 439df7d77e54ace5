#include "support/alloc.h"

#include <stdlib.h>

void *allocate(size_t count, size_t size)
{
    void *items = calloc(count ? count : 1, size ? size : 1);
    if (!items)
        abort();
    return items;
}

void *grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity)
        return items;
    *capacity = needed > *capacity * 2 ? needed : *capacity * 2;
    items = reallocarray(items, *capacity, size);
    if (!items)
        abort();
    return items;
}
