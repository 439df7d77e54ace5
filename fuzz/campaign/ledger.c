#include "fuzz/campaign/ledger.h"

#include "fuzz/campaign/campaign.h"
#include "harness/baseline/identity.h"

#include <stdlib.h>

static const char *options_of(struct arena *arena, const struct campaign *campaign)
{
    struct text text = {0};
    struct settings settings = {.level = campaign->level, .without = campaign->settings->without};
    const char *others = options_identity(arena, &settings, NULL);
    unsigned modes = 0;
    text_add(&text, "--seed %lu", campaign->seed);
    for (size_t i = 0; i < campaign->rule_count; i++) {
        const struct fuzz_rules *rules = &campaign->rules[i];
        if (i == 0 || rules->arch != rules[-1].arch)
            text_add(&text, " --arch %s", rules->arch->name);
        modes |= 1U << rules->mode;
    }
    for (enum fuzz_mode mode = MODE_INTACT; mode < MODE_COUNT; mode++)
        if (modes & 1U << mode)
            text_add(&text, " --mode %s", fuzz_mode_names[mode]);
    text_add(&text, "%s%s", *others ? " " : "", others);
    return arena_take_text(arena, &text);
}

void ledger_init(struct ledger *ledger, const struct campaign *campaign,
                 const struct baseline *baseline, bool is_for_update)
{
    *ledger = (struct ledger){.compares = !is_for_update};
    struct fuzzed_record *record = &ledger->record;
    record->unwinder = unwinder_identity(&ledger->arena, campaign->settings->unwinders.items);
    record->options = options_of(&ledger->arena, campaign);
    if (!is_for_update)
        ledger->old = fuzzed_find(&baseline->fuzzed, record->unwinder, record->options);
    ledger->lacks_causes =
        ledger->old && baseline_count_causes(baseline, record->unwinder) < ledger->old->causes;
}

void ledger_deinit(struct ledger *ledger)
{
    free(ledger->blocks.items);
    arena_deinit(&ledger->arena);
}

static const struct fuzzed_block *find_old(const struct ledger *ledger, size_t index, uint64_t hash)
{
    const struct fuzzed_record *old = ledger->old;
    return old && index < old->block_count && old->blocks[index].hash == hash ? &old->blocks[index]
                                                                              : NULL;
}

struct comparison ledger_add(struct ledger *ledger, const struct fuzzed_block *block)
{
    struct comparison comparison = {.clearest_regression = SIZE_MAX};
    const struct fuzzed_block *old = find_old(ledger, ledger->blocks.count, block->hash);
    *VECTOR_ADD(&ledger->blocks) = *block;
    ledger->record.blocks = ledger->blocks.items;
    ledger->record.block_count = ledger->blocks.count;
    size_t *clearest = &comparison.clearest_regression;
    for (size_t i = 0; old && i < old->count; i++) {
        // The time may have run out in the middle of this one.
        if (i >= block->count) {
            comparison.is_known[i] = old->shortfalls[i] > 0;
            continue;
        }
        bool is_worse = block->shortfalls[i] > old->shortfalls[i];
        comparison.is_known[i] = !is_worse && !ledger->lacks_causes;
        if (is_worse && (*clearest == SIZE_MAX || old->shortfalls[i] < old->shortfalls[*clearest]))
            *clearest = i;
        ledger->compared++;
        ledger->worse += is_worse;
        ledger->better += block->shortfalls[i] < old->shortfalls[i];
    }
    return comparison;
}
