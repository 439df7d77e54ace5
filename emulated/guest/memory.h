/* The guest's address space as a value: what is mapped where, and access to its bytes. */
#pragma once

#include "emulated/guest/journal.h"
#include "emulated/image/module.h"

struct mapping {
    uint64_t start;
    uint64_t end;
    /** A set of enum access. */
    unsigned access;
    /** A module's or a file's name, a word in brackets, or "". */
    const char *name;
    /** The module that it is part of, or NULL. */
    const struct module *module;
    /** May be NULL if it `is_reserved`. */
    uint8_t *bytes;
    /** The same for all whose `bytes` were allocated together. Only those can be joined. */
    uint64_t allocation;
    /** It has never allowed access, so it holds zeros and takes no memory. */
    bool is_reserved;
    bool is_from_file;
};

/** Fills a map's mappings as they are read. */
struct pager {
    /** Makes readable bytes present in their mapping. Returns false if it lacks some. */
    bool (*supply)(struct pager *pager, uint64_t address, size_t size);
    /** Whether all of them are a module's own, so that nobody need know which are read. */
    bool (*is_constant)(const struct pager *pager, uint64_t address, size_t size);
    /** Set by a `supply` that fails, for whoever clears it beforehand. */
    bool has_missed;
};

/** Never changes: mapping or unmapping makes a new one. */
struct memory_map {
    /** Differs between any two maps of one run. */
    uint64_t serial;
    /** If set, bytes are had only through memory_read(), or as code. */
    struct pager *pager;
    size_t count;
    /** In order of address. */
    struct mapping mappings[];
};

const struct mapping *memory_find(const struct memory_map *map, uint64_t address);

/** The same, but first tries the mapping with the index `*last`, which it updates. */
static inline const struct mapping *memory_find_near(const struct memory_map *map, uint64_t address,
                                                     size_t *last)
{
    if (*last < map->count && address >= map->mappings[*last].start &&
        address < map->mappings[*last].end)
        return &map->mappings[*last];
    const struct mapping *mapping = memory_find(map, address);
    *last = mapping ? (size_t)(mapping - map->mappings) : *last;
    return mapping;
}

/** The first mapping that has a part in the range, or NULL. */
const struct mapping *memory_first_in(const struct memory_map *map, uint64_t start, uint64_t end);

/** The part of `mapping` that lies in the range. If there is none, its start and end are 0. */
struct mapping mapping_part(struct mapping mapping, uint64_t start, uint64_t end);

/** The module that is mapped at `address`, or NULL. */
static inline const struct module *memory_module_at(const struct memory_map *map, uint64_t address)
{
    const struct mapping *mapping = memory_find(map, address);
    return mapping ? mapping->module : NULL;
}

/** Returns the bytes at `address` and how many follow in that mapping, if it allows `access`. */
uint8_t *memory_span(const struct memory_map *map, uint64_t address, unsigned access,
                     size_t *available);

/** Fails if any of the bytes is not readable, or the pager lacks it. */
bool memory_read(const struct memory_map *map, uint64_t address, void *buffer, size_t size);

/** A number of up to 8 bytes, or 0 if it cannot be read. */
uint64_t memory_word(const struct memory_map *map, const struct arch *arch, uint64_t address,
                     size_t size);

/** Fails, perhaps after some bytes, if any of them is not writable. */
bool memory_write(const struct memory_map *map, struct journal *journal, uint64_t address,
                  const void *buffer, size_t size);

/** Notes in the journal the words that a write is about to change. */
void memory_note_write(const struct memory_map *map, struct journal *journal, uint64_t address,
                       size_t size);
