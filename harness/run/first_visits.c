#include "harness/run/first_visits.h"

#include "support/random.h"

enum {
    WORD_BITS = 64,
    BLOCK_SIZE = 256,
};

/** A look-up for every instruction would miss the cache, so neighbours share one. */
struct visited_block {
    uint64_t number;
    /** Another module at these addresses begins a new one too. */
    uint64_t epoch;
    uint64_t bits[BLOCK_SIZE / WORD_BITS];
};

void first_visits_deinit(struct first_visits *visits)
{
    map_deinit(&visits->blocks);
    arena_deinit(&visits->arena);
    map_deinit(&visits->instructions);
}

static struct visited_block *block_of(struct first_visits *visits, const struct site *site)
{
    uint64_t number = site->pc / BLOCK_SIZE;
    struct visited_block *block = visits->last_block;
    if (!block || block->number != number)
        block = map_get(&visits->blocks, number);
    if (!block) {
        block = arena_allocate(&visits->arena, 1, sizeof *block);
        map_put(&visits->blocks, number, block);
    }
    if (block->epoch != site->epoch)
        *block = (struct visited_block){.number = number, .epoch = site->epoch};
    return visits->last_block = block;
}

bool first_visits_note(struct first_visits *visits, const struct moment *moment)
{
    const struct site *site = moment->site;
    if (!moment->chain)
        return true;
    uint64_t *word = &block_of(visits, site)->bits[site->pc % BLOCK_SIZE / WORD_BITS];
    uint64_t bit = 1UL << site->pc % WORD_BITS;
    if (*word & bit)
        return false;
    *word |= bit;
    size_t size = 0;
    const uint8_t *code = memory_span(moment->chain->guest->map, site->pc, ACCESS_EXECUTE, &size);
    if (size > site->instruction.size)
        size = site->instruction.size;
    uint64_t hash = mix_text(mix_bits((uintptr_t)site), (const char *)code, code ? size : 0);
    return map_add_key(&visits->instructions, hash);
}
