/* Walkers that go wrong by what they keep between stops. */
#include "broken/defect.h"

#include <string.h>

enum {
    CACHE_SIZE = 1024,
    /** The row cache drops this many low bits of a pc. */
    ROW_KEY_SHIFT = 4,
};

/* A series of walks has a process of its own, so these need not be in the walker's state. */
static struct cached_row {
    uint64_t key;
    const struct cfi_row *row;
} row_cache[CACHE_SIZE];
static struct cached_return {
    uint64_t cfa;
    uint64_t pc;
} return_cache[CACHE_SIZE];
static uint64_t seen_pcs[CACHE_SIZE];

void mistakes_forget(void)
{
    memset(row_cache, 0, sizeof(row_cache));
    memset(return_cache, 0, sizeof(return_cache));
    memset(seen_pcs, 0, sizeof(seen_pcs));
}

static enum cfi_lookup find_row_by_coarse_key(struct cfi_walk *walk, const struct cfi_row **row)
{
    uint64_t pc = unwind_lookup_pc(walk->frame);
    uint64_t key = pc >> ROW_KEY_SHIFT;
    struct cached_row *cached = &row_cache[key % CACHE_SIZE];
    if (cached->row && cached->key == key) {
        *row = cached->row;
        return CFI_FOUND;
    }
    enum cfi_lookup lookup = cfi_walk_row(walk, pc, row);
    if (lookup == CFI_FOUND)
        *cached = (struct cached_row){key, *row};
    return lookup;
}

static void reuse_return_address(struct cfi_walk *walk, struct unwind_frame *caller)
{
    uint64_t cfa = walk->trail.cfa;
    struct cached_return *cached = &return_cache[cfa / UNWIND_WORD_SIZE % CACHE_SIZE];
    if (cached->cfa != cfa)
        *cached = (struct cached_return){cfa, caller->pc};
    caller->pc = cached->pc;
}

/** Stands for a cache of rules by pc: false the first time that it is asked about a frame's pc. */
static bool is_cached(const struct cfi_walk *walk)
{
    uint64_t pc = unwind_lookup_pc(walk->frame);
    bool was_seen = seen_pcs[pc % CACHE_SIZE] == pc;
    seen_pcs[pc % CACHE_SIZE] = pc;
    return was_seen;
}

static enum cfi_lookup find_cached_row_unsigned(struct cfi_walk *walk, const struct cfi_row **row)
{
    struct cfi_row *copy;
    enum cfi_lookup lookup = find_row_to_alter(walk, row, &copy);
    if (lookup == CFI_FOUND && is_cached(walk))
        copy->return_address_signed = false;
    return lookup;
}

static void forget_cached_signal_frame(struct cfi_walk *walk, struct unwind_frame *caller)
{
    if (is_cached(walk))
        caller->interrupted = false;
}

const struct mistake cache_mistakes[] = {
    {.name = "stale-row",
     .about = "caches rules between stops by 16-byte block instead of by pc",
     .hooks = {.find_row = find_row_by_coarse_key}},
    {.name = "stale-return-address",
     .about = "caches return addresses between stops by the frame's address",
     .hooks = {.stepped = reuse_return_address}},
    {.name = "cache-drops-signing",
     .about = "caches a rule without the fact that the return address is signed",
     .arches = "aarch64",
     .hooks = {.find_row = find_cached_row_unsigned}},
    {.name = "cache-drops-signal",
     .about = "caches a rule without the fact that it is a signal frame's",
     .hooks = {.stepped = forget_cached_signal_frame}},
    {0},
};
