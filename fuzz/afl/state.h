/*
 * The folder that a campaign shares with the targets that afl-fuzz runs for it.
 *
 *   seeds/      what afl-fuzz starts from
 *   leads/      one input for each kind of wrong answer, named by its signature
 *   tally       a struct afl_tally
 *   jobN/       the queue, crashes and hangs of one afl-fuzz, and jobN.log its output
 */
#pragma once

#include "support/error.h"
#include "support/map.h"

#include <stdatomic.h>

/* The variables that tell the `unwinder` target what to do. */
#define AFL_UNWINDER_VARIABLE "TRUESTACK_UNWINDER"
#define AFL_ARCHES_VARIABLE "TRUESTACK_ARCHES"
#define AFL_MODES_VARIABLE "TRUESTACK_MODES"
#define AFL_WITHOUT_VARIABLE "TRUESTACK_WITHOUT"
/** The causes in the baseline, as lines. Unset if there is no baseline. */
#define AFL_KNOWN_VARIABLE "TRUESTACK_KNOWN_CAUSES"
#define AFL_STATE_VARIABLE "TRUESTACK_AFL_STATE"

/** afl-fuzz writes its own counts too seldom for a status line. */
struct afl_tally {
    _Atomic uint64_t runs;
    _Atomic uint64_t stops;
    _Atomic uint64_t past_frame_0;
};

struct afl_state {
    const char *path;
    struct afl_tally *tally;

    /* Private. */
    int descriptor;
    /** Signatures that are known to have a lead. */
    struct map claimed;
};

/** For the campaign. Fails if another is using the folder. Close `state` either way. */
bool afl_state_create(struct afl_state *state, const char *path, struct error *error);
/** For a target. */
bool afl_state_open(struct afl_state *state, const char *path, struct error *error);
void afl_state_close(struct afl_state *state);

/** Keeps the input as the lead for `signature` and returns true, unless there is one already. */
bool afl_state_claim(struct afl_state *state, uint64_t signature, const uint8_t *bytes,
                     size_t size);
