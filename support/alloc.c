#include "support/alloc.h"

#include "support/shortage.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_SIZE = 2 << 20
};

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

void *drop_front(void *block, size_t room, size_t dropped, size_t kept)
{
    if (dropped < HUGE_PAGE_SIZE / 2)
        return memmove(block, (char *)block + dropped, kept);
    // A child may share the old pages. New huge ones cost far less than a copy on write of each.
    size_t size = (room + HUGE_PAGE_SIZE - 1) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;
    void *fresh = aligned_alloc(HUGE_PAGE_SIZE, size);
    if (!fresh)
        exit_for_errno();
    madvise(fresh, size, MADV_DONTNEED);
    madvise(fresh, size, MADV_HUGEPAGE);
    memcpy(fresh, (char *)block + dropped, kept);
    free(block);
    return fresh;
}
