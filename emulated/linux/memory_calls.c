/* The heap, and anonymous mappings. */
#include "emulated/linux/handlers.h"

#include "emulated/engine/address_space.h"

enum {
    GUEST_MAP_FIXED = 0x10,
    GUEST_MAP_ANONYMOUS = 0x20,
    GUEST_MAP_FIXED_NOREPLACE = 0x100000,
    GUEST_MREMAP_MAYMOVE = 1,
    GUEST_MREMAP_FIXED = 2,
    GUEST_MADV_DONTNEED = 4,
    /** Linux's usual vm.mmap_min_addr. */
    LOWEST_MAPPING = 0x10000,
};

/** The first mapping that has a part in the range, or NULL. */
static const struct mapping *first_overlap(const struct memory_map *map, uint64_t start,
                                           uint64_t end)
{
    for (size_t i = 0; i < map->count; i++)
        if (map->mappings[i].start < end && start < map->mappings[i].end)
            return &map->mappings[i];
    return NULL;
}

static bool is_all_mapped(const struct memory_map *map, uint64_t start, uint64_t end)
{
    for (const struct mapping *mapping = NULL; start < end; start = mapping->end) {
        mapping = memory_find(map, start);
        if (!mapping)
            return false;
    }
    return true;
}

/** Zeroes the whole words of the range that belong to no module. */
static void clear(struct engine *engine, uint64_t start, uint64_t end)
{
    for (size_t i = 0; i < engine->guest->map->count; i++) {
        const struct mapping *mapping = &engine->guest->map->mappings[i];
        for (uint64_t address = start > mapping->start ? (start + 7) & ~7UL : mapping->start;
             !mapping->module && address < end && address < mapping->end; address += 8)
            journal_set(&engine->guest->journal,
                        (void *)(mapping->bytes + (address - mapping->start)), 0);
    }
}

uint64_t sys_brk(struct process *process, const uint64_t *args)
{
    struct engine *engine = &process->engine;
    uint64_t wanted = args[0];
    if (wanted < process->heap_start || wanted >= engine->guest->image->layout.mmap_base)
        return process->heap_break;
    if (wanted > process->heap_end) {
        // Doubling, and keeping what is given back, keep the number of mappings small.
        uint64_t end =
            page_align_up(engine->arch, wanted + (process->heap_end - process->heap_start));
        struct mapping more = {process->heap_end, end, ACCESS_READ | ACCESS_WRITE,
                               .name = "[heap]"};
        if (!address_space_map(engine, more))
            return process->heap_break;
        process->heap_end = end;
    }
    clear(engine, page_align_up(engine->arch, wanted),
          page_align_up(engine->arch, process->heap_break));
    return process->heap_break = wanted;
}

/** Fails unless the first two arguments are a range that starts a page. It may be empty. */
static bool page_range(const struct arch *arch, const uint64_t *args, uint64_t *end)
{
    *end = page_align_up(arch, args[0] + args[1]);
    return args[0] % arch->page_size == 0 && *end >= args[0] && *end - args[0] >= args[1];
}

/** No CPU of ours has pages that can be written but not read. */
static unsigned access_of(uint64_t protection)
{
    return (protection & (ACCESS_READ | ACCESS_WRITE | ACCESS_EXECUTE)) |
           (protection & ACCESS_WRITE ? ACCESS_READ : 0);
}

static uint64_t map_at(struct engine *engine, uint64_t start, uint64_t size, unsigned access)
{
    struct mapping wanted = {start, start + size, access, .name = ""};
    return wanted.end <= engine->guest->image->layout.stack_end && address_space_map(engine, wanted)
               ? start
               : failure(GUEST_ENOMEM);
}

/** Addresses are not used twice, and a page lies between neighbours. */
static uint64_t map_anywhere(struct process *process, uint64_t size, unsigned access)
{
    struct engine *engine = &process->engine;
    uint64_t start = process->next_mapping;
    for (const struct mapping *taken = NULL;
         (taken = first_overlap(engine->guest->map, start, start + size));)
        start = taken->end + engine->arch->page_size;
    uint64_t result = map_at(engine, start, size, access);
    if (result == start)
        process->next_mapping = start + size + engine->arch->page_size;
    return result;
}

static uint64_t map_over(struct engine *engine, uint64_t start, uint64_t size, unsigned access)
{
    if (start % engine->arch->page_size)
        return failure(GUEST_EINVAL);
    return start + size > start && start + size <= engine->guest->image->layout.stack_end &&
                   address_space_unmap(engine, start, start + size)
               ? map_at(engine, start, size, access)
               : failure(GUEST_ENOMEM);
}

uint64_t sys_mmap(struct process *process, const uint64_t *args)
{
    struct engine *engine = &process->engine;
    uint64_t start = args[0];
    uint64_t size = page_align_up(engine->arch, args[1]);
    unsigned access = access_of(args[2]);
    if (!(args[3] & GUEST_MAP_ANONYMOUS))
        return failure(GUEST_EBADF);
    if (size == 0)
        return failure(args[1] ? GUEST_ENOMEM : GUEST_EINVAL);
    if ((args[3] & GUEST_MAP_FIXED_NOREPLACE) &&
        first_overlap(engine->guest->map, start, start + size))
        return failure(GUEST_EEXIST);
    if (args[3] & (GUEST_MAP_FIXED | GUEST_MAP_FIXED_NOREPLACE))
        return map_over(engine, start, size, access);
    start &= -engine->arch->page_size;
    return start >= LOWEST_MAPPING && map_at(engine, start, size, access) == start
               ? start
               : map_anywhere(process, size, access);
}

uint64_t sys_munmap(struct process *process, const uint64_t *args)
{
    uint64_t end = 0;
    if (!page_range(process->engine.arch, args, &end) || end == args[0])
        return failure(GUEST_EINVAL);
    return address_space_unmap(&process->engine, args[0], end) ? 0 : failure(GUEST_ENOMEM);
}

uint64_t sys_mprotect(struct process *process, const uint64_t *args)
{
    struct engine *engine = &process->engine;
    uint64_t end = 0;
    if (!page_range(engine->arch, args, &end))
        return failure(GUEST_EINVAL);
    return end == args[0] || (is_all_mapped(engine->guest->map, args[0], end) &&
                              address_space_protect(engine, args[0], end, access_of(args[2])))
               ? 0
               : failure(GUEST_ENOMEM);
}

/** The new mapping has no past, so the journal need not know. */
static void copy_to_new(const struct memory_map *map, uint64_t to, uint64_t from, uint64_t size)
{
    uint8_t *bytes = memory_find(map, to)->bytes;
    for (uint64_t done = 0, count = 0; done < size; done += count) {
        const struct mapping *source = memory_find(map, from + done);
        count = source->end - from < size ? source->end - from - done : size - done;
        memcpy(bytes + done, source->bytes + (from + done - source->start), count);
    }
}

uint64_t sys_mremap(struct process *process, const uint64_t *args)
{
    struct engine *engine = &process->engine;
    uint64_t start = args[0];
    uint64_t end = 0;
    uint64_t size = page_align_up(engine->arch, args[2]);
    bool is_fixed = args[3] == (GUEST_MREMAP_MAYMOVE | GUEST_MREMAP_FIXED);
    if (!page_range(engine->arch, args, &end) || end == start || size == 0 ||
        (is_fixed ? args[4] < end && start < args[4] + size : args[3] > GUEST_MREMAP_MAYMOVE))
        return failure(GUEST_EINVAL);
    if (!is_all_mapped(engine->guest->map, start, end))
        return failure(GUEST_EFAULT);

    uint64_t old_size = end - start;
    unsigned access = memory_find(engine->guest->map, start)->access;
    if (size <= old_size && !is_fixed)
        return size == old_size || address_space_unmap(engine, start + size, end)
                   ? start
                   : failure(GUEST_ENOMEM);
    if (args[3] == 0)
        return map_at(engine, end, size - old_size, access) == end ? start : failure(GUEST_ENOMEM);
    uint64_t moved =
        is_fixed ? map_over(engine, args[4], size, access) : map_anywhere(process, size, access);
    if ((int64_t)moved < 0)
        return moved;
    copy_to_new(engine->guest->map, moved, start, size < old_size ? size : old_size);
    return address_space_unmap(engine, start, end) ? moved : failure(GUEST_ENOMEM);
}

uint64_t sys_madvise(struct process *process, const uint64_t *args)
{
    uint64_t end = 0;
    if (!page_range(process->engine.arch, args, &end))
        return failure(GUEST_EINVAL);
    if ((uint32_t)args[2] == GUEST_MADV_DONTNEED)
        clear(&process->engine, args[0], end);
    return is_all_mapped(process->guest.map, args[0], end) ? 0 : failure(GUEST_ENOMEM);
}
