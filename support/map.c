#include "support/map.h"

#include "support/alloc.h"

#include <stdlib.h>

void map_deinit(struct map *map)
{
    free(map->entries);
    *map = (struct map){0};
}

static size_t home_of(const struct map *map, uint64_t key)
{
    return (size_t)((key * 0x9e3779b97f4a7c15) >> 32) & (map->capacity - 1);
}

/** The entry that holds `key`, or the free one where it belongs. */
static struct map_entry *entry_for(const struct map *map, uint64_t key)
{
    size_t index = home_of(map, key);
    while (map->entries[index].value && map->entries[index].key != key)
        index = (index + 1) & (map->capacity - 1);
    return &map->entries[index];
}

void *map_get(const struct map *map, uint64_t key)
{
    return map->capacity ? entry_for(map, key)->value : NULL;
}

static void enlarge(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 64;
    map->entries = allocate(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *entry_for(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

void map_put(struct map *map, uint64_t key, void *value)
{
    if (map->count * 2 >= map->capacity)
        enlarge(map);
    struct map_entry *entry = entry_for(map, key);
    map->count += !entry->value;
    *entry = (struct map_entry){key, value};
}

void map_remove(struct map *map, uint64_t key)
{
    if (!map_get(map, key))
        return;
    struct map_entry *entry = entry_for(map, key);
    entry->value = NULL;
    map->count--;
    // The entries after the gap may have been pushed past it, so place them again.
    size_t mask = map->capacity - 1;
    for (size_t i = ((size_t)(entry - map->entries) + 1) & mask; map->entries[i].value;
         i = (i + 1) & mask) {
        struct map_entry moved = map->entries[i];
        map->entries[i].value = NULL;
        *entry_for(map, moved.key) = moved;
    }
}
