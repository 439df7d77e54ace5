#include "emulated/engine/address_space.h"

#include "emulated/engine/instance.h"

static struct instance_region region_of(const struct mapping *mapping)
{
    return (struct instance_region){mapping->start, mapping->end, mapping->access,
                                    mapping->rewritten ? mapping->rewritten : mapping->bytes};
}

static bool attach(struct engine *engine, const struct mapping *mapping)
{
    if (mapping->access & ACCESS_EXECUTE)
        engine->guest->code_epoch++;
    return instance_map(engine->instance, region_of(mapping));
}

static void detach(struct engine *engine, const struct mapping *mapping)
{
    if (mapping->access & ACCESS_EXECUTE) {
        engine->guest->code_epoch++;
        engine->guest->code_unmappings++;
    }
    instance_unmap(engine->instance, region_of(mapping), false);
}

/** Returns an empty map with room for the present mappings and two more. */
static struct memory_map *begin_map(const struct engine *engine)
{
    return allocate(1, sizeof(struct memory_map) +
                           (engine->guest->map->count + 2) * sizeof(struct mapping));
}

static void commit_map(struct engine *engine, struct memory_map *map)
{
    void *old = (void *)engine->guest->map;
    map->serial = engine->guest->map->serial + 1;
    JOURNAL_SET_POINTER(&engine->guest->journal, engine->guest->map, map);
    journal_release_later(&engine->guest->journal, old, 0);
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

/** Takes over the mapping's pages, whether it succeeds or not. */
static bool insert(struct engine *engine, const struct mapping *mapping)
{
    if (!mapping->bytes || !attach(engine, mapping)) {
        guest_release_pages(engine->guest, mapping);
        return false;
    }
    const struct memory_map *old = engine->guest->map;
    struct memory_map *map = begin_map(engine);
    size_t i = 0;
    while (i < old->count && old->mappings[i].start < mapping->start)
        map->mappings[map->count++] = old->mappings[i++];
    map->mappings[map->count++] = *mapping;
    while (i < old->count)
        map->mappings[map->count++] = old->mappings[i++];
    commit_map(engine, map);
    return true;
}

uint8_t *address_space_map(struct engine *engine, struct mapping wanted)
{
    if (!has_room(engine->guest->map, &wanted))
        return NULL;
    wanted.bytes = pages_take(&engine->guest->pages, wanted.end - wanted.start);
    return insert(engine, &wanted) ? wanted.bytes : NULL;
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

static void keep(struct engine *engine, struct memory_map *map, struct mapping mapping)
{
    if (mapping.start < mapping.end && attach(engine, &mapping))
        map->mappings[map->count++] = mapping;
}

/** Gives a range new access rights or, if `access` is NULL, removes it. */
static bool change_range(struct engine *engine, uint64_t start, uint64_t end,
                         const unsigned *access)
{
    const struct memory_map *old = engine->guest->map;
    const struct mapping *first = memory_find(old, start);
    if (old->count >= MAPPING_LIMIT && (access || (first && first->start < start)))
        return false;
    struct memory_map *map = begin_map(engine);
    for (const struct mapping *whole = old->mappings; whole < old->mappings + old->count; whole++) {
        if (whole->end <= start || end <= whole->start) {
            map->mappings[map->count++] = *whole;
            continue;
        }
        struct mapping inside = slice(*whole, whole->start > start ? whole->start : start,
                                      whole->end < end ? whole->end : end);
        detach(engine, whole);
        keep(engine, map, slice(*whole, whole->start, inside.start));
        if (access) {
            inside.access = *access;
            keep(engine, map, inside);
        } else {
            guest_release_pages(engine->guest, &inside);
        }
        keep(engine, map, slice(*whole, inside.end, whole->end));
    }
    commit_map(engine, map);
    return true;
}

bool address_space_unmap(struct engine *engine, uint64_t start, uint64_t end)
{
    return change_range(engine, start, end, NULL);
}

bool address_space_protect(struct engine *engine, uint64_t start, uint64_t end, unsigned access)
{
    return change_range(engine, start, end, &access);
}

/** Data that shares a segment with code may look like instructions, so go by the sections. */
static bool rewrite_code(struct engine *engine, struct mapping *mapping)
{
    const struct arch *arch = engine->arch;
    size_t size = mapping->end - mapping->start;
    mapping->rewritten = pages_take(&engine->guest->pages, size);
    if (!mapping->rewritten)
        return false;
    memcpy(mapping->rewritten, mapping->bytes, size);
    for (size_t i = 0; i < mapping->module->section_count; i++) {
        const struct section *section = &mapping->module->sections[i];
        uint64_t offset = section->address - mapping->start;
        if (section->is_code && offset < size && section->size <= size - offset)
            arch->port->rewrite(mapping->rewritten + offset, section->size);
    }
    return true;
}

/** Maps `count` segments that share pages, with the rights of them all. */
static bool load_segments(struct engine *engine, const struct module *module,
                          const struct segment *segments, size_t count)
{
    const struct arch *arch = engine->arch;
    const struct segment *last = &segments[count - 1];
    struct mapping mapping = {
        .start = segments->address & -arch->page_size,
        .end = page_align_up(arch, last->address + last->memory_size),
        .name = module->is_anonymous ? "" : module->name,
        .module = module,
    };
    if (!has_room(engine->guest->map, &mapping))
        return false;
    mapping.bytes = pages_take(&engine->guest->pages, mapping.end - mapping.start);
    if (!mapping.bytes)
        return false;
    for (const struct segment *segment = segments; segment <= last; segment++) {
        mapping.access |= segment->access;
        memcpy(mapping.bytes + (segment->address - mapping.start),
               (module->relocated ? module->relocated : module->file) + segment->file_offset,
               segment->file_size);
    }
    if (arch->port->rewrite && (mapping.access & ACCESS_EXECUTE) &&
        !rewrite_code(engine, &mapping)) {
        guest_release_pages(engine->guest, &mapping);
        return false;
    }
    return insert(engine, &mapping);
}

bool address_space_load_module(struct engine *engine, const struct module *module,
                               struct error *error)
{
    const struct arch *arch = engine->arch;
    if (arch->port->rewrite && !module->has_section_headers)
        return FAIL(error, "%s has no section headers, which %s needs to tell code from data",
                    module->name, arch->name);
    for (size_t first = 0, end = 1; first < module->segment_count; first = end++) {
        const struct segment *segments = module->segments;
        while (end < module->segment_count &&
               segments[end].address <
                   page_align_up(arch, segments[end - 1].address + segments[end - 1].memory_size))
            end++;
        if (!load_segments(engine, module, segments + first, end - first))
            return FAIL(error,
                        "cannot map %s at 0x%lx: the place is taken, or the guest would pass "
                        "its limit of %lu GiB",
                        module->name, segments[first].address, GUEST_MEMORY_LIMIT >> 30);
    }
    return true;
}

void address_space_detach(struct engine *engine)
{
    for (size_t i = 0; i < engine->guest->map->count; i++)
        instance_unmap(engine->instance, region_of(&engine->guest->map->mappings[i]), true);
}
