/* Consecutive runs of a random campaign, tried in a process that may die. */
#pragma once

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/trial.h"

enum {
    BATCH_LENGTH = 1024
};

/** Run number `run` is the same program wherever and whenever it is made. */
const struct fuzz_rules *generate_run(struct scenario *scenario, const struct campaign *campaign,
                                      uint64_t run);

enum lead_kind {
    LEAD_SUSPECT,
    /** The process died or hung, so nothing more is known. */
    LEAD_DEATH,
    /** The harness could not build or follow the program. */
    LEAD_ERROR,
};

struct lead {
    uint64_t run;
    enum lead_kind kind;
    struct suspect suspect;
    /** Of a LEAD_DEATH: the status that waiting gave. */
    int death;
};

/** Holds no pointers, so it can be passed between processes as bytes. */
struct batch_result {
    struct campaign_status status;
    /** Of the first LEAD_ERROR. */
    struct error error;
    uint64_t first_run;
    /** As in the batch. Only then is there a `block`. */
    bool is_scored;
    struct fuzzed_block block;
    /** Raised last, since the process may be killed at any time. */
    _Atomic size_t lead_count;
    /** In order of run. Each signature is here once, unless there is a baseline. */
    struct lead leads[BATCH_LENGTH * (SUSPECT_LIMIT + 1)];
};

struct batch {
    const struct campaign *campaign;
    uint64_t first;
    uint64_t end;
    /** It is no longer than a `struct fuzzed_block`, and gets one. */
    bool is_scored;
};

/**
 * For pool_start(): takes a `struct batch`, and writes the used part of a batch_result. It ends
 * with the campaign's search, and keeps what the unfinished run had found.
 */
bool batch_work(void *argument, int output);
