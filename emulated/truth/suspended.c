#include "emulated/truth/suspended.h"

#include "support/random.h"

enum {
    /** A jump may land in any of them. It bounds the cost of a switch, but slows a deeper jump. */
    INDEXED_CALLERS = 64,
    HASHED_SIZE_LIMIT = 1024,
};

void suspended_deinit(struct suspended *suspended)
{
    map_deinit(&suspended->by_sp);
    map_deinit(&suspended->by_callers);
}

/** Of the stack as it is now, where the chain's innermost callers have their frames. */
static uint64_t hash_stack(const struct guest *guest, const struct true_frame *innermost)
{
    const struct true_frame *frame = innermost->caller ? innermost->caller : innermost;
    uint64_t start = frame->sp;
    while (frame->caller && frame->entry_sp - start < HASHED_SIZE_LIMIT)
        frame = frame->caller;
    size_t size = 0;
    const uint8_t *bytes =
        memory_span(guest->map, start + guest->arch->stack_bias, ACCESS_READ, &size);
    uint64_t hash = 0;
    for (size_t i = 0;
         bytes && i + sizeof hash <= size && i < frame->entry_sp - start && i < HASHED_SIZE_LIMIT;
         i += sizeof hash)
        hash = mix_bits(hash ^ load_word(bytes + i, sizeof hash, false));
    return hash;
}

static void index_latest(struct suspended *suspended, struct true_frame *innermost)
{
    map_put(&suspended->by_sp, innermost->sp, innermost);
    const struct true_frame *frame = innermost->caller;
    for (size_t i = 0; frame && i < INDEXED_CALLERS; i++, frame = frame->caller)
        map_put(&suspended->by_callers, frame->sp, innermost);
}

static void unindex(struct suspended *suspended, const struct true_frame *innermost)
{
    const struct true_frame *frame = innermost->caller;
    for (size_t i = 0; frame && i < INDEXED_CALLERS; i++, frame = frame->caller)
        if (map_get(&suspended->by_callers, frame->sp) == innermost)
            map_remove(&suspended->by_callers, frame->sp);
}

void suspended_remove(struct suspended *suspended, const struct true_frame *innermost)
{
    struct true_frame *later = map_get(&suspended->by_sp, innermost->sp);
    unindex(suspended, innermost);
    if (later == innermost && !innermost->overwritten) {
        map_remove(&suspended->by_sp, innermost->sp);
        return;
    }
    suspended->overwritten_count--;
    if (later == innermost) {
        index_latest(suspended, innermost->overwritten);
        return;
    }
    while (later->overwritten != innermost)
        later = later->overwritten;
    later->overwritten = innermost->overwritten;
}

struct true_frame *suspended_add(struct suspended *suspended, const struct guest *guest,
                                 struct true_frame *innermost)
{
    struct true_frame *dropped = NULL;
    if (suspended->overwritten_count == OVERWRITTEN_LIMIT)
        dropped = map_get(&suspended->by_sp, innermost->sp);
    if (dropped)
        suspended_remove(suspended, dropped);
    innermost->stack_hash = hash_stack(guest, innermost);
    innermost->overwritten = map_get(&suspended->by_sp, innermost->sp);
    if (innermost->overwritten) {
        unindex(suspended, innermost->overwritten);
        suspended->overwritten_count++;
    }
    index_latest(suspended, innermost);
    return dropped;
}

struct true_frame *suspended_near(const struct suspended *suspended, const struct guest *guest,
                                  uint64_t sp)
{
    struct true_frame *at = map_get(&suspended->by_sp, sp);
    struct true_frame *below = map_get(&suspended->by_callers, sp);
    struct true_frame *latest = at && (!below || at->call_step > below->call_step) ? at : below;
    if (!latest || !latest->overwritten)
        return latest;
    uint64_t hash = hash_stack(guest, latest);
    for (struct true_frame *chain = latest; chain; chain = chain->overwritten)
        if (chain->stack_hash == hash)
            return chain;
    return latest;
}

bool suspended_next(const struct suspended *suspended, struct suspended_cursor *cursor)
{
    cursor->innermost = cursor->innermost ? cursor->innermost->overwritten : NULL;
    while (!cursor->innermost && cursor->index < suspended->by_sp.capacity)
        cursor->innermost = suspended->by_sp.entries[cursor->index++].value;
    return cursor->innermost != NULL;
}
