#include "emulated/machine/address_space.h"

#include "emulated/machine/engine.h"

#include <stdlib.h>

static struct engine_region region_of(const struct mapping *mapping)
{
    return (struct engine_region){mapping->start, mapping->end, mapping->access,
                                  mapping->rewritten ? mapping->rewritten : mapping->bytes};
}

static bool attach(struct machine *machine, const struct mapping *mapping)
{
    if (mapping->access & ACCESS_EXECUTE)
        machine->code_epoch++;
    return engine_map(machine->lease, region_of(mapping));
}

static void detach(struct machine *machine, const struct mapping *mapping)
{
    if (mapping->access & ACCESS_EXECUTE) {
        machine->code_epoch++;
        machine->code_unmappings++;
    }
    engine_unmap(machine->lease, region_of(mapping), false);
}

/** Returns an empty map with room for the present mappings and two more. */
static struct memory_map *begin_map(const struct machine *machine)
{
    return allocate(1,
                    sizeof(struct memory_map) + (machine->map->count + 2) * sizeof(struct mapping));
}

static void commit_map(struct machine *machine, struct memory_map *map)
{
    void *old = (void *)machine->map;
    map->serial = machine->map->serial + 1;
    JOURNAL_SET_POINTER(&machine->journal, machine->map, map);
    journal_release_later(&machine->journal, old, 0);
}

static bool has_room(const struct memory_map *map, const struct mapping *wanted)
{
    uint64_t total = wanted->end - wanted->start;
    if (wanted->end <= wanted->start || total > GUEST_MEMORY_LIMIT || map->count >= MAPPING_LIMIT)
        return false;
    for (size_t i = 0; i < map->count; i++) {
        if (map->mappings[i].start < wanted->end && wanted->start < map->mappings[i].end)
            return false;
        total += map->mappings[i].end - map->mappings[i].start;
    }
    return total <= GUEST_MEMORY_LIMIT;
}

static void release_pages(struct machine *machine, const struct mapping *mapping)
{
    size_t size = mapping->end - mapping->start;
    pages_release(&machine->pages, &machine->journal, mapping->bytes, size);
    pages_release(&machine->pages, &machine->journal, mapping->rewritten, size);
}

/** Takes over the mapping's pages, whether it succeeds or not. */
static bool insert(struct machine *machine, const struct mapping *mapping)
{
    if (!mapping->bytes || !attach(machine, mapping)) {
        release_pages(machine, mapping);
        return false;
    }
    const struct memory_map *old = machine->map;
    struct memory_map *map = begin_map(machine);
    size_t i = 0;
    while (i < old->count && old->mappings[i].start < mapping->start)
        map->mappings[map->count++] = old->mappings[i++];
    map->mappings[map->count++] = *mapping;
    while (i < old->count)
        map->mappings[map->count++] = old->mappings[i++];
    commit_map(machine, map);
    return true;
}

uint8_t *address_space_map(struct machine *machine, struct mapping wanted)
{
    if (!has_room(machine->map, &wanted))
        return NULL;
    wanted.bytes = pages_take(&machine->pages, wanted.end - wanted.start);
    return insert(machine, &wanted) ? wanted.bytes : NULL;
}

static struct mapping slice(struct mapping mapping, uint64_t start, uint64_t end)
{
    mapping.bytes += start - mapping.start;
    if (mapping.rewritten)
        mapping.rewritten += start - mapping.start;
    mapping.start = start;
    mapping.end = end;
    return mapping;
}

static void keep(struct machine *machine, struct memory_map *map, struct mapping mapping)
{
    if (mapping.start < mapping.end && attach(machine, &mapping))
        map->mappings[map->count++] = mapping;
}

/** Gives a range new access rights or, if `access` is NULL, removes it. */
static bool change_range(struct machine *machine, uint64_t start, uint64_t end,
                         const unsigned *access)
{
    const struct memory_map *old = machine->map;
    const struct mapping *first = memory_find(old, start);
    if (old->count >= MAPPING_LIMIT && (access || (first && first->start < start)))
        return false;
    struct memory_map *map = begin_map(machine);
    for (const struct mapping *whole = old->mappings; whole < old->mappings + old->count; whole++) {
        if (whole->end <= start || end <= whole->start) {
            map->mappings[map->count++] = *whole;
            continue;
        }
        struct mapping inside = slice(*whole, whole->start > start ? whole->start : start,
                                      whole->end < end ? whole->end : end);
        detach(machine, whole);
        keep(machine, map, slice(*whole, whole->start, inside.start));
        if (access) {
            inside.access = *access;
            keep(machine, map, inside);
        } else {
            release_pages(machine, &inside);
        }
        keep(machine, map, slice(*whole, inside.end, whole->end));
    }
    commit_map(machine, map);
    return true;
}

bool address_space_unmap(struct machine *machine, uint64_t start, uint64_t end)
{
    return change_range(machine, start, end, NULL);
}

bool address_space_protect(struct machine *machine, uint64_t start, uint64_t end, unsigned access)
{
    return change_range(machine, start, end, &access);
}

/** Data that shares a segment with code may look like instructions, so go by the sections. */
static bool rewrite_code(struct machine *machine, struct mapping *mapping)
{
    const struct arch *arch = machine->arch;
    size_t size = mapping->end - mapping->start;
    mapping->rewritten = pages_take(&machine->pages, size);
    if (!mapping->rewritten)
        return false;
    memcpy(mapping->rewritten, mapping->bytes, size);
    for (size_t i = 0; i < mapping->module->section_count; i++) {
        const struct section *section = &mapping->module->sections[i];
        uint64_t offset = section->address - mapping->start;
        if (section->is_code && offset < size && section->size <= size - offset)
            arch->cpu->rewrite(mapping->rewritten + offset, section->size);
    }
    return true;
}

/** Maps `count` segments that share pages, with the rights of them all. */
static bool load_segments(struct machine *machine, const struct module *module,
                          const struct segment *segments, size_t count)
{
    const struct arch *arch = machine->arch;
    const struct segment *last = &segments[count - 1];
    struct mapping mapping = {
        .start = segments->address & -arch->page_size,
        .end = page_align_up(arch, last->address + last->memory_size),
        .name = module->is_anonymous ? "" : module->name,
        .module = module,
    };
    if (!has_room(machine->map, &mapping))
        return false;
    mapping.bytes = pages_take(&machine->pages, mapping.end - mapping.start);
    if (!mapping.bytes)
        return false;
    for (const struct segment *segment = segments; segment <= last; segment++) {
        mapping.access |= segment->access;
        memcpy(mapping.bytes + (segment->address - mapping.start),
               (module->relocated ? module->relocated : module->file) + segment->file_offset,
               segment->file_size);
    }
    if (arch->cpu->rewrite && (mapping.access & ACCESS_EXECUTE) &&
        !rewrite_code(machine, &mapping)) {
        release_pages(machine, &mapping);
        return false;
    }
    return insert(machine, &mapping);
}

bool address_space_load_module(struct machine *machine, const struct module *module,
                               struct error *error)
{
    const struct arch *arch = machine->arch;
    if (arch->cpu->rewrite && !module->has_section_headers)
        return FAIL(error, "%s has no section headers, which %s needs to tell code from data",
                    module->name, arch->name);
    for (size_t first = 0, end = 1; first < module->segment_count; first = end++) {
        const struct segment *segments = module->segments;
        while (end < module->segment_count &&
               segments[end].address <
                   page_align_up(arch, segments[end - 1].address + segments[end - 1].memory_size))
            end++;
        if (!load_segments(machine, module, segments + first, end - first))
            return FAIL(error,
                        "cannot map %s at 0x%lx: the place is taken, or the guest would pass "
                        "its limit of %lu GiB",
                        module->name, segments[first].address, GUEST_MEMORY_LIMIT >> 30);
    }
    return true;
}

void address_space_detach(struct machine *machine)
{
    for (size_t i = 0; i < machine->map->count; i++)
        engine_unmap(machine->lease, region_of(&machine->map->mappings[i]), true);
}

void address_space_release(struct machine *machine)
{
    for (size_t i = 0; i < machine->map->count; i++)
        release_pages(machine, &machine->map->mappings[i]);
    pages_deinit(&machine->pages);
    free((void *)machine->map);
}
