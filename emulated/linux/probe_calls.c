/* The calls by which a program asks whether an address can be read, with no fault if it cannot. */
#include "emulated/linux/handlers.h"

enum {
    GUEST_IOV_MAX = 1024,
    GUEST_MS_ASYNC = 1,
    GUEST_MS_INVALIDATE = 2,
    GUEST_MS_SYNC = 4,
    COPY_SIZE = 256,
};

/** One that allows no access counts, as in Linux. One that the map's pager withholds does not. */
static bool is_mapped(const struct memory_map *map, uint64_t page)
{
    const struct mapping *mapping = memory_find(map, page);
    uint8_t byte = 0;
    return mapping && (!(mapping->access & ACCESS_READ) || memory_read(map, page, &byte, 1));
}

/** Marks each page of a range as resident, unless `vector` is NULL. */
static uint64_t check_pages(struct process *process, const uint64_t *args, const uint64_t *vector)
{
    uint64_t page_size = process->engine.arch->page_size;
    const uint8_t resident = 1;
    if (args[0] % page_size)
        return failure(GUEST_EINVAL);
    for (uint64_t done = 0; done < args[1]; done += page_size) {
        if (!is_mapped(process->guest.map, args[0] + done))
            return failure(GUEST_ENOMEM);
        if (vector && give_bytes(&process->engine, *vector + done / page_size, &resident, 1, 0))
            return failure(GUEST_EFAULT);
    }
    return 0;
}

uint64_t sys_mincore(struct process *process, const uint64_t *args)
{
    return check_pages(process, args, &args[2]);
}

uint64_t sys_msync(struct process *process, const uint64_t *args)
{
    uint32_t mode = (uint32_t)args[2] & ~(uint32_t)GUEST_MS_INVALIDATE;
    return mode && mode != GUEST_MS_ASYNC && mode != GUEST_MS_SYNC
               ? failure(GUEST_EINVAL)
               : check_pages(process, args, NULL);
}

/** A place in an array of `struct iovec`. */
struct parts {
    uint64_t next;
    uint64_t count;
    /** The address and the size of what is left of one. */
    uint64_t rest[2];
};

/** Moves on to a part that is not empty, if there is one. Fails if the array cannot be read. */
static bool refill(const struct engine *engine, struct parts *parts)
{
    for (; !parts->rest[1] && parts->count;
         parts->count--, parts->next += 2UL * engine->arch->word_size)
        if (!parts->next || !copy_words_in(engine, parts->next, parts->rest, 2))
            return false;
    return true;
}

static void advance(struct parts *parts, uint64_t size)
{
    parts->rest[0] += size;
    parts->rest[1] -= size;
}

uint64_t sys_process_vm_readv(struct process *process, const uint64_t *args)
{
    struct engine *engine = &process->engine;
    struct parts to = {args[1], .count = args[2]};
    struct parts from = {args[3], .count = args[4]};
    if (args[5] || to.count > GUEST_IOV_MAX || from.count > GUEST_IOV_MAX)
        return failure(GUEST_EINVAL);
    if (!scheduler_find_task(process, (uint32_t)args[0]))
        return failure(GUEST_ESRCH);
    uint64_t done = 0;
    while (refill(engine, &to) && refill(engine, &from)) {
        // Never across a page, so that all before an absent one is copied.
        uint64_t size = COPY_SIZE - from.rest[0] % COPY_SIZE;
        size = size < from.rest[1] ? size : from.rest[1];
        size = size < to.rest[1] ? size : to.rest[1];
        uint8_t bytes[COPY_SIZE];
        if (size == 0)
            return done;
        if (!memory_read(process->guest.map, from.rest[0], bytes, size) ||
            give_bytes(engine, to.rest[0], bytes, size, 0))
            break;
        advance(&to, size);
        advance(&from, size);
        done += size;
    }
    return done ? done : failure(GUEST_EFAULT);
}
