/* A hash table from words to pointers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct map_entry {
    uint64_t key;
    /** NULL in a free entry. */
    void *value;
};

/** Zero is a valid empty map. To visit all values, loop over `capacity` entries. */
struct map {
    struct map_entry *entries;
    size_t capacity;
    size_t count;
};

/** Does not free the values. */
void map_deinit(struct map *map);

/** NULL if there is none. */
void *map_get(const struct map *map, uint64_t key);
/** Adds or replaces. `value` must not be NULL. */
void map_put(struct map *map, uint64_t key, void *value);
void map_remove(struct map *map, uint64_t key);
