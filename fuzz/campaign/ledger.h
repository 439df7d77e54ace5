/*
 * Compares each program's shortfall with the one that a baseline has on record. A program that
 * fares no worse needs no reducing, and one that fares worse is a regression whatever its cause.
 */
#pragma once

#include "harness/baseline/baseline.h"

struct campaign;

struct ledger {
    /** What this campaign has seen, for an update. */
    struct fuzzed_record record;
    /** It is not for an update. */
    bool compares;
    /** How many programs were on record, and how many of those now differ. */
    uint64_t compared;
    uint64_t worse;
    uint64_t better;

    /* Private. */
    struct arena arena;
    VECTOR(struct fuzzed_block) blocks;
    /** May be NULL. */
    const struct fuzzed_record *old;
    /** Entries were deleted since the update, so what fares no worse may be a regression too. */
    bool lacks_causes;
};

void ledger_init(struct ledger *ledger, const struct campaign *campaign,
                 const struct baseline *baseline, bool is_for_update);
void ledger_deinit(struct ledger *ledger);

struct comparison {
    /** For each program of the block, that the baseline accounts for its failures. */
    bool is_known[FUZZED_BLOCK_LENGTH];
    /** Of those that fare worse, the one with the least on record; SIZE_MAX if there is none. */
    size_t clearest_regression;
};

/** Takes the campaign's blocks in order. */
struct comparison ledger_add(struct ledger *ledger, const struct fuzzed_block *block);
