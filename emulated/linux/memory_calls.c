/* The heap, and mappings. */
#include "emulated/linux/handlers.h"

#include "emulated/engine/address_space.h"
#include "emulated/linux/file_mappings.h"

enum {
    GUEST_MAP_SHARED = 0x1,
    GUEST_MAP_FIXED = 0x10,
    GUEST_MAP_ANONYMOUS = 0x20,
    GUEST_MAP_FIXED_NOREPLACE = 0x100000,
    GUEST_MREMAP_MAYMOVE = 1,
    GUEST_MREMAP_FIXED = 2,
    GUEST_MADV_DONTNEED = 4,
    /** Linux's usual vm.mmap_min_addr. */
    LOWEST_MAPPING = 0x10000,
};

static bool is_all_mapped(const struct memory_map *map, uint64_t start, uint64_t end)
{
    for (const struct mapping *mapping = NULL; start < end; start = mapping->end) {
        mapping = memory_find(map, start);
        if (!mapping)
            return false;
    }
    return true;
}

static bool is_all_reserved(const struct memory_map *map, uint64_t start, uint64_t end)
{
    for (const struct mapping *mapping = NULL; start < end; start = mapping->end) {
        mapping = memory_find(map, start);
        if (!mapping || !mapping->is_reserved || mapping->module)
            return false;
    }
    return true;
}

/** Zeroes the anonymous pages of the range. */
static void clear(struct engine *engine, uint64_t start, uint64_t end)
{
    for (size_t i = 0; i < engine->guest->map->count; i++) {
        struct mapping part = mapping_part(engine->guest->map->mappings[i], start, end);
        if (part.is_from_file || part.is_reserved)
            continue;
        for (uint64_t offset = 0; offset < part.end - part.start; offset += 8)
            journal_set(&engine->guest->journal, (void *)(part.bytes + offset), 0);
    }
}

/** For a change that the address space has refused. Linux would allow far more mappings. */
static uint64_t no_room(struct process *process)
{
    if (!address_space_is_full(&process->engine))
        return failure(GUEST_ENOMEM);
    (void)FAIL(&process->refusal, "the guest passed the limit of %d mappings, or %d of code, at %s",
               MAPPING_LIMIT, CODE_MAPPING_LIMIT,
               image_describe(process->image, process->engine.thread->site->pc).text);
    return failure(ENDS_THE_RUN);
}

static bool unmap(struct process *process, uint64_t start, uint64_t end)
{
    shared_mappings_remove(process, start, end);
    return address_space_unmap(&process->engine, start, end);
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

static bool is_in_user_space(const struct process *process, uint64_t start, uint64_t size)
{
    uint64_t top = process->image->layout.stack_end;
    return size <= top && start <= top - size;
}

static bool is_vacant(const struct process *process, uint64_t start, uint64_t size)
{
    return is_in_user_space(process, start, size) &&
           !memory_first_in(process->guest.map, start, start + size);
}

/** The lowest place that leaves a page between neighbours. So, as in Linux, addresses recur. */
static uint64_t find_place(const struct process *process, uint64_t size)
{
    uint64_t gap = process->engine.arch->page_size;
    uint64_t start = process->image->layout.mmap_base;
    const struct memory_map *map = process->guest.map;
    for (const struct mapping *taken = map->mappings;
         taken < map->mappings + map->count && is_in_user_space(process, start, size) &&
         taken->start < start + size + gap;
         taken++)
        start = taken->end > start ? taken->end + gap : start;
    return is_vacant(process, start, size) ? start : failure(GUEST_ENOMEM);
}

/** Puts it in place of whatever is there. A request with no node is for anonymous memory. */
static uint64_t map_at(struct process *process, struct file_request request)
{
    struct engine *engine = &process->engine;
    struct mapping *wanted = &request.wanted;
    uint64_t start = wanted->start;
    // Runtimes commit what they have reserved bit by bit, and the bits must join.
    if (!request.node && is_all_reserved(engine->guest->map, start, wanted->end))
        return address_space_protect(engine, start, wanted->end, wanted->access) ? start
                                                                                 : no_room(process);
    const struct module *covered = memory_module_at(engine->guest->map, start);
    if (covered && is_segment_of(process, covered, wanted, request.node))
        wanted->module = covered;
    wanted->name = wanted->module ? wanted->module->name : "";
    if (!unmap(process, start, wanted->end))
        return no_room(process);

    bool is_mapped = false;
    shared_mappings_flush(process, request.node, request.offset, wanted->end - start);
    if (!request.node)
        is_mapped = wanted->access ? address_space_map(engine, *wanted) != NULL
                                   : address_space_reserve(engine, start, wanted->end);
    else if (!map_file(process, request, &is_mapped, &process->refusal))
        return failure(ENDS_THE_RUN);
    return is_mapped ? start : no_room(process);
}

static uint64_t place_for(const struct process *process, uint64_t start, uint64_t size,
                          uint64_t flags)
{
    uint64_t page_size = process->engine.arch->page_size;
    if (!(flags & (GUEST_MAP_FIXED | GUEST_MAP_FIXED_NOREPLACE))) {
        start &= -page_size;
        return start >= LOWEST_MAPPING && is_vacant(process, start, size)
                   ? start
                   : find_place(process, size);
    }
    if (start % page_size)
        return failure(GUEST_EINVAL);
    if (!is_in_user_space(process, start, size))
        return failure(GUEST_ENOMEM);
    return (flags & GUEST_MAP_FIXED_NOREPLACE) && !is_vacant(process, start, size)
               ? failure(GUEST_EEXIST)
               : start;
}

/** Returns 0 or a failure. */
static uint64_t find_mapped_node(struct process *process, const uint64_t *args, struct inode **node)
{
    const struct open_file *file = descriptor_file(&process->descriptors, args[4]);
    if (!file)
        return failure(GUEST_EBADF);
    bool would_write = (args[3] & GUEST_MAP_SHARED) && (args[2] & ACCESS_WRITE);
    if (!file->flags.reads || (would_write && !file->flags.writes))
        return failure(GUEST_EACCES);
    if (file->node->kind == INODE_ZERO)
        return 0;
    *node = file->node;
    return file->node->kind != INODE_FILE ? failure(GUEST_ENODEV) : 0;
}

static uint64_t map_shared(struct process *process, struct file_request request, bool may_write)
{
    const struct mapping *wanted = &request.wanted;
    const struct shared_mapping shared = {wanted->start, wanted->end,
                                          request.node,  request.offset,
                                          may_write,     wanted->access & ACCESS_WRITE};
    uint64_t result = shared_mapping_prepare(process, &shared);
    if (!result && !is_failure(result = map_at(process, request)))
        *VECTOR_ADD(&process->shared_mappings) = shared;
    return result;
}

uint64_t sys_mmap(struct process *process, const uint64_t *args)
{
    const struct arch *arch = process->engine.arch;
    uint64_t size = page_align_up(arch, args[1]);
    struct file_request request = {.offset = args[5]};
    if (request.offset % arch->page_size ||
        ((int64_t)request.offset < 0 && !(args[3] & GUEST_MAP_ANONYMOUS)))
        return failure(GUEST_EINVAL);
    uint64_t refusal =
        args[3] & GUEST_MAP_ANONYMOUS ? 0 : find_mapped_node(process, args, &request.node);
    if (refusal)
        return refusal;
    if (size == 0)
        return failure(args[1] ? GUEST_ENOMEM : GUEST_EINVAL);
    uint64_t start = place_for(process, args[0], size, args[3]);
    request.wanted = (struct mapping){start, start + size, .access = access_of(args[2])};
    if (is_failure(start))
        return start;
    return request.node && (args[3] & GUEST_MAP_SHARED)
               ? map_shared(process, request,
                            descriptor_file(&process->descriptors, args[4])->flags.writes)
               : map_at(process, request);
}

uint64_t sys_mmap2(struct process *process, const uint64_t *args)
{
    enum {
        OFFSET_UNIT = 4096
    };
    return sys_mmap(process, (const uint64_t[]){args[0], args[1], args[2], args[3], args[4],
                                                args[5] * OFFSET_UNIT});
}

/** The engine sees every store to code, so there is nothing to flush. */
uint64_t sys_cacheflush(struct process *process, const uint64_t *args)
{
    (void)process, (void)args;
    return 0;
}

uint64_t sys_munmap(struct process *process, const uint64_t *args)
{
    uint64_t end = 0;
    if (!page_range(process->engine.arch, args, &end) || end == args[0])
        return failure(GUEST_EINVAL);
    return unmap(process, args[0], end) ? 0 : no_room(process);
}

uint64_t sys_mprotect(struct process *process, const uint64_t *args)
{
    struct engine *engine = &process->engine;
    uint64_t end = 0;
    if (!page_range(engine->arch, args, &end))
        return failure(GUEST_EINVAL);
    if (!is_all_mapped(engine->guest->map, args[0], end))
        return failure(GUEST_ENOMEM);
    uint64_t refusal =
        args[2] & ACCESS_WRITE ? shared_mappings_allow_writes(process, args[0], end) : 0;
    if (refusal)
        return refusal;
    return end == args[0] || address_space_protect(engine, args[0], end, access_of(args[2]))
               ? 0
               : no_room(process);
}

/** The new mapping has no past, so the journal need not know. */
static void copy_to_new(const struct memory_map *map, uint64_t to, uint64_t from, uint64_t size)
{
    uint8_t *bytes = memory_find(map, to)->bytes;
    for (size_t i = 0; i < map->count; i++) {
        struct mapping part = mapping_part(map->mappings[i], from, from + size);
        if (part.bytes && !part.is_reserved)
            memcpy(bytes + (part.start - from), part.bytes, part.end - part.start);
    }
}

static uint64_t move_mapping(struct process *process, struct mapping old, uint64_t to,
                             uint64_t size)
{
    struct engine *engine = &process->engine;
    uint64_t old_size = old.end - old.start;
    if (!unmap(process, to, to + size) ||
        !address_space_map(engine, (struct mapping){to, to + size, old.access, .name = ""}))
        return no_room(process);
    copy_to_new(engine->guest->map, to, old.start, size < old_size ? size : old_size);
    return unmap(process, old.start, old.end) ? to : no_room(process);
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

    const struct mapping *first = memory_find(engine->guest->map, start);
    struct mapping old = {start, end, .access = first->access};
    uint64_t old_size = end - start;
    if (size <= old_size && !is_fixed)
        return unmap(process, start + size, end) ? start : no_room(process);
    // A mapping of a file does not grow, and a shared one does not move.
    if ((size > old_size && first->is_from_file) || shared_mappings_cover_any(process, start, end))
        return failure(GUEST_ENOMEM);
    if (args[3] == 0) {
        if (!is_vacant(process, end, size - old_size))
            return failure(GUEST_ENOMEM);
        struct file_request more = {.wanted = {end, start + size, .access = old.access}};
        uint64_t result = map_at(process, more);
        return is_failure(result) ? result : start;
    }
    uint64_t to =
        is_fixed ? place_for(process, args[4], size, GUEST_MAP_FIXED) : find_place(process, size);
    return is_failure(to) ? to : move_mapping(process, old, to, size);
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
