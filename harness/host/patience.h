/*
 * How long to wait for an unwinder. A hang is reported only after a walk has used up the whole
 * limit, which is slow, so this also bounds the time that one command spends on hangs. Times are
 * in microseconds.
 */
#pragma once

#include "support/arena.h"
#include "support/text.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    DEFAULT_TIME_LIMIT = 5000000
};

struct patience {
    /** For one walk: --timeout, or 0 for the default. */
    uint64_t time_limit;
    /** What all the processes of a command have seen of the unwinder's hangs. */
    struct hang_record *record;
};

/** Begins a record, which later children share. It lasts as long as the process. */
void patience_start(struct patience *patience);

/** Adds " --timeout SECONDS" to a command, if that was given. */
void patience_add_option(struct text *command, const struct patience *patience);

uint64_t patience_for_a_walk(const struct patience *patience);
/** For loading, opening and closing. */
uint64_t patience_for_setting_up(const struct patience *patience);
/** After this a walk is stopped, to be tried again. It is the whole limit until one has hung. */
uint64_t patience_for_a_first_try(const struct patience *patience);

/** Asks for the time to try a stopped walk again. False once too much has gone on that. */
bool patience_grant_retry(const struct patience *patience);
/** Tells how that ended. */
void patience_note_retry(const struct patience *patience, bool has_hung);
/** From now on there is time for so many more. */
void patience_set_retries(const struct patience *patience, size_t count);

/** How many hangs in a row are worth waiting for. */
size_t patience_for_hangs_in_a_row(const struct patience *patience);
