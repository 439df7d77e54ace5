/* Heap allocation that cannot fail: running out of memory ends the process (see shortage.h). */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/** Returns `count` zeroed elements. Release with free(). */
void *allocate(size_t count, size_t size);

/** Private to grow(). */
void *grow_capacity(void *items, size_t *capacity, size_t needed, size_t size);

/** Returns `items`, moved if need be so that it has room for `needed` elements. */
static inline void *grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    return needed <= *capacity ? items : grow_capacity(items, capacity, needed, size);
}

/** A growable array. Zero is a valid empty one; release `items` with free(). */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/** Adds one uninitialised element and yields its address. Earlier addresses become invalid. */
#define VECTOR_ADD(vector)                                                                         \
    ((vector)->items = grow((vector)->items, &(vector)->capacity, (vector)->count + 1,             \
                            sizeof(__typeof__((vector)->items[0]))),                               \
     &(vector)->items[(vector)->count++])
