#include "emulated/engine/address_space.h"

#include "emulated/engine/instance.h"
#include "support/bytes.h"

#include <stdlib.h>

enum {
    /** The size of a heap of glibc's malloc(), which gains access a few pages at a time. */
    BACKING_STEP = 64 << 20,
};

static void attach(struct engine *engine, const struct mapping *mapping)
{
    if (mapping->access & ACCESS_EXECUTE)
        engine->guest->code_epoch++;
    regions_attach(&engine->regions, engine->instance, mapping);
}

static void detach(struct engine *engine, const struct mapping *mapping)
{
    if (mapping->access & ACCESS_EXECUTE) {
        engine->guest->code_epoch++;
        engine->guest->code_unmappings++;
    }
    regions_detach(&engine->regions, engine->instance, mapping, false);
}

static uint64_t size_of(const struct mapping *mapping)
{
    return mapping->end - mapping->start;
}

/** Returns an empty map with room for the present mappings and two more. */
static struct memory_map *begin_map(const struct engine *engine)
{
    const struct memory_map *old = engine->guest->map;
    struct memory_map *map = allocate(1, sizeof *map + (old->count + 2) * sizeof *map->mappings);
    map->serial = old->serial + 1;
    map->pager = old->pager;
    return map;
}

static bool continues(const struct mapping *before, const struct mapping *after)
{
    return before->end == after->start && before->allocation == after->allocation &&
           before->access == after->access && before->is_reserved == after->is_reserved &&
           before->module == after->module && before->name == after->name;
}

/** As Linux does, joins it to its like. A heap that grows by mprotect() so stays one mapping. */
static void append(struct memory_map *map, struct mapping mapping)
{
    if (map->count > 0 && continues(&map->mappings[map->count - 1], &mapping))
        map->mappings[map->count - 1].end = mapping.end;
    else if (mapping.start < mapping.end)
        map->mappings[map->count++] = mapping;
}

static bool is_same(const struct mapping *a, const struct mapping *b)
{
    return a->start == b->start && a->end == b->end && a->access == b->access &&
           a->bytes == b->bytes && a->module == b->module;
}

/** Calls `act` for each of the mappings of `own` that `other` lacks. */
static void for_each_unshared(struct engine *engine, const struct memory_map *own,
                              const struct memory_map *other,
                              void (*act)(struct engine *engine, const struct mapping *mapping))
{
    for (size_t i = 0, j = 0; i < own->count; i++) {
        while (j < other->count && other->mappings[j].start < own->mappings[i].start)
            j++;
        if (j == other->count || !is_same(&own->mappings[i], &other->mappings[j]))
            act(engine, &own->mappings[i]);
    }
}

static size_t count_code(const struct memory_map *map)
{
    size_t count = 0;
    for (size_t i = 0; i < map->count; i++)
        count += (map->mappings[i].access & ACCESS_EXECUTE) != 0;
    return count;
}

/** Puts `map` in force, or frees it if it has too many mappings. */
static bool commit_map(struct engine *engine, struct memory_map *map)
{
    const struct memory_map *old = engine->guest->map;
    struct journal *journal = &engine->guest->journal;
    if (map->count > MAPPING_LIMIT || count_code(map) > CODE_MAPPING_LIMIT) {
        free(map);
        return false;
    }
    for_each_unshared(engine, old, map, detach);
    for_each_unshared(engine, map, old, attach);
    JOURNAL_SET_POINTER(journal, engine->guest->map, map);
    journal_release_later(journal, (void *)old, 0);
    journal->memory_changes += old->count * sizeof *old->mappings / sizeof(struct change);
    return true;
}

static bool is_free(const struct engine *engine, uint64_t start, uint64_t end)
{
    return start < end && (start | end) % engine->arch->page_size == 0 &&
           (end <= engine->stub_page || start >= engine->stub_page + STUB_PAGE_SIZE) &&
           !memory_first_in(engine->guest->map, start, end);
}

/** Whether the guest stays within its limit if all of the range takes memory. */
static bool has_memory_for(const struct memory_map *map, uint64_t start, uint64_t end)
{
    uint64_t others = 0;
    for (const struct mapping *mapping = map->mappings; mapping < map->mappings + map->count;
         mapping++) {
        struct mapping inside = mapping_part(*mapping, start, end);
        others += mapping->is_reserved ? 0 : size_of(mapping) - size_of(&inside);
    }
    return end - start <= GUEST_MEMORY_LIMIT && others <= GUEST_MEMORY_LIMIT - (end - start);
}

static bool has_room(const struct engine *engine, const struct mapping *wanted)
{
    return is_free(engine, wanted->start, wanted->end) &&
           has_memory_for(engine->guest->map, wanted->start, wanted->end);
}

/** Puts `mapping` in place of a range that is free or all in one mapping, and takes its pages. */
static bool insert(struct engine *engine, struct mapping mapping)
{
    const struct memory_map *old = engine->guest->map;
    struct memory_map *map = begin_map(engine);
    mapping.allocation = mapping.bytes ? map->serial : 0;
    for (size_t i = 0; i < old->count; i++)
        append(map, mapping_part(old->mappings[i], 0, mapping.start));
    append(map, mapping);
    for (size_t i = 0; i < old->count; i++)
        append(map, mapping_part(old->mappings[i], mapping.end, UINT64_MAX));
    if (commit_map(engine, map))
        return true;
    guest_release_pages(engine->guest, &mapping);
    return false;
}

uint8_t *address_space_map(struct engine *engine, struct mapping wanted)
{
    if (!has_room(engine, &wanted))
        return NULL;
    wanted.bytes = pages_take(&engine->guest->pages, size_of(&wanted));
    return wanted.bytes && insert(engine, wanted) ? wanted.bytes : NULL;
}

bool address_space_reserve(struct engine *engine, uint64_t start, uint64_t end)
{
    return is_free(engine, start, end) &&
           insert(engine, (struct mapping){start, end, .name = "", .is_reserved = true});
}

bool address_space_map_file(struct engine *engine, struct mapping wanted,
                            const struct file_contents *file, uint64_t offset)
{
    if (!has_room(engine, &wanted))
        return false;
    wanted.is_from_file = true;
    wanted.bytes = pages_of_file(file, offset, size_of(&wanted));
    return wanted.bytes && insert(engine, wanted);
}

/** Changes the part of a mapping that lies in a range. If it is left empty, it goes. */
typedef void mapping_change(struct mapping *part, const void *context);

static bool change_range(struct engine *engine, uint64_t start, uint64_t end,
                         mapping_change *change, const void *context)
{
    const struct memory_map *old = engine->guest->map;
    struct memory_map *map = begin_map(engine);
    for (const struct mapping *whole = old->mappings; whole < old->mappings + old->count; whole++) {
        struct mapping inside = mapping_part(*whole, start, end);
        append(map, mapping_part(*whole, 0, start));
        if (inside.start < inside.end)
            change(&inside, context);
        append(map, inside);
        append(map, mapping_part(*whole, end, UINT64_MAX));
    }
    return commit_map(engine, map);
}

static void remove_part(struct mapping *part, const void *context)
{
    (void)context;
    part->end = part->start;
}

bool address_space_unmap(struct engine *engine, uint64_t start, uint64_t end)
{
    // The journal keeps it alive.
    const struct memory_map *old = engine->guest->map;
    if (!memory_first_in(old, start, end))
        return true;
    if (!change_range(engine, start, end, remove_part, NULL))
        return false;
    for (size_t i = 0; i < old->count; i++) {
        struct mapping gone = mapping_part(old->mappings[i], start, end);
        if (gone.start < gone.end)
            guest_release_pages(engine->guest, &gone);
    }
    return true;
}

/** Gives pages to the reservations in the range, and to their surroundings, which may follow. */
static bool back_reservations(struct engine *engine, uint64_t start, uint64_t end)
{
    for (const struct mapping *next = NULL;
         (next = memory_first_in(engine->guest->map, start, end));) {
        struct mapping part =
            mapping_part(*next, start & -(uint64_t)BACKING_STEP, round_up(end, BACKING_STEP));
        start = next->end;
        if (part.bytes)
            continue;
        part.bytes = pages_take(&engine->guest->pages, size_of(&part));
        if (!part.bytes || !insert(engine, part))
            return false;
    }
    return true;
}

static void set_access(struct mapping *part, const void *access)
{
    part->access = *(const unsigned *)access;
    part->is_reserved &= !part->access;
}

bool address_space_protect(struct engine *engine, uint64_t start, uint64_t end, unsigned access)
{
    return (!access || (has_memory_for(engine->guest->map, start, end) &&
                        back_reservations(engine, start, end))) &&
           change_range(engine, start, end, set_access, &access);
}

static void set_module(struct mapping *part, const void *module)
{
    part->module = module;
    part->name = part->module->name;
}

bool address_space_assign(struct engine *engine, uint64_t start, uint64_t end,
                          const struct module *module)
{
    return change_range(engine, start, end, set_module, module);
}

bool address_space_is_full(const struct engine *engine)
{
    const struct memory_map *map = engine->guest->map;
    return map->count + 2 > MAPPING_LIMIT || count_code(map) + 2 > CODE_MAPPING_LIMIT;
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
        .name = module == engine->guest->image->vdso ? "[vdso]"
                : module->is_anonymous               ? ""
                                                     : module->name,
        .module = module,
        .is_from_file = true,
    };
    if (!has_room(engine, &mapping))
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
    return insert(engine, mapping);
}

bool address_space_load_module(struct engine *engine, const struct module *module,
                               struct error *error)
{
    const struct arch *arch = engine->arch;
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
        regions_detach(&engine->regions, engine->instance, &engine->guest->map->mappings[i], true);
}
