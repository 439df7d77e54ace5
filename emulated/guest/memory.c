#include "emulated/guest/memory.h"

#include "support/endian.h"

#include "emulated/arch/instruction.h"

static inline size_t count_below(const struct memory_map *map, uint64_t address)
{
    size_t low = 0;
    for (size_t high = map->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (map->mappings[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct mapping *memory_find(const struct memory_map *map, uint64_t address)
{
    size_t i = count_below(map, address);
    return i < map->count && map->mappings[i].start <= address ? &map->mappings[i] : NULL;
}

const struct mapping *memory_first_in(const struct memory_map *map, uint64_t start, uint64_t end)
{
    size_t i = count_below(map, start);
    return start < end && i < map->count && map->mappings[i].start < end ? &map->mappings[i] : NULL;
}

struct mapping mapping_part(struct mapping mapping, uint64_t start, uint64_t end)
{
    start = start > mapping.start ? start : mapping.start;
    end = end < mapping.end ? end : mapping.end;
    if (start >= end)
        return (struct mapping){0};
    if (mapping.bytes)
        mapping.bytes += start - mapping.start;
    mapping.start = start;
    mapping.end = end;
    return mapping;
}

/** Those who ask for code look at it in place, so it must be present. */
static size_t supply_code(const struct memory_map *map, uint64_t address, size_t available)
{
    size_t size = available < INSTRUCTION_SIZE_LIMIT ? available : INSTRUCTION_SIZE_LIMIT;
    while (size > 0 && !map->pager->supply(map->pager, address, size))
        size--;
    return size;
}

uint8_t *memory_span(const struct memory_map *map, uint64_t address, unsigned access,
                     size_t *available)
{
    const struct mapping *mapping = memory_find(map, address);
    *available = 0;
    if (!mapping || !(mapping->access & access))
        return NULL;
    *available = mapping->end - address;
    if (map->pager && access == ACCESS_EXECUTE)
        *available = mapping->access & ACCESS_READ ? supply_code(map, address, *available) : 0;
    return *available ? mapping->bytes + (address - mapping->start) : NULL;
}

static bool is_readable(const struct memory_map *map, uint64_t address, size_t size)
{
    for (size_t done = 0, count = 0; done < size; done += count)
        if (!memory_span(map, address + done, ACCESS_READ, &count))
            return false;
    return true;
}

bool memory_read(const struct memory_map *map, uint64_t address, void *buffer, size_t size)
{
    if (map->pager &&
        !(is_readable(map, address, size) && map->pager->supply(map->pager, address, size)))
        return false;
    for (size_t done = 0, count = 0; done < size; done += count) {
        const uint8_t *bytes = memory_span(map, address + done, ACCESS_READ, &count);
        if (!bytes)
            return false;
        count = count < size - done ? count : size - done;
        memcpy((uint8_t *)buffer + done, bytes, count);
    }
    return true;
}

void memory_note_write(const struct memory_map *map, struct journal *journal, uint64_t address,
                       size_t size)
{
    size_t available = 0;
    uint8_t *bytes = NULL;
    for (uint64_t word = address & ~7UL; word < address + size; word += 8) {
        if (available == 0)
            bytes = memory_span(map, word, ACCESS_WRITE, &available);
        if (!bytes)
            continue;
        journal_note(journal, bytes);
        journal->memory_changes++;
        bytes += 8;
        available -= 8;
    }
}

bool memory_write(const struct memory_map *map, struct journal *journal, uint64_t address,
                  const void *buffer, size_t size)
{
    memory_note_write(map, journal, address, size);
    for (size_t done = 0, count = 0; done < size; done += count) {
        uint8_t *bytes = memory_span(map, address + done, ACCESS_WRITE, &count);
        if (!bytes)
            return false;
        count = count < size - done ? count : size - done;
        memcpy(bytes, (const uint8_t *)buffer + done, count);
    }
    return true;
}

uint64_t memory_word(const struct memory_map *map, const struct arch *arch, uint64_t address,
                     size_t size)
{
    uint8_t bytes[sizeof(uint64_t)];
    return memory_read(map, address, bytes, size) ? load_word(bytes, size, arch->big_endian) : 0;
}
