#include "harness/host/patience.h"

#include "support/child.h"

#include <stdatomic.h>

enum {
    SET_UP_TIME = 10000000,
    SHORTEST_FIRST_TRY = 250000,
    FIRST_TRY_GROWTH = 4,
    /** What may go on retries: in one command, and at stops that follow one another. */
    RETRY_TIME = 60000000,
    RETRY_TIME_IN_A_ROW = 25000000,
    FEWEST_RETRIES = 2,
};

struct hang_record {
    _Atomic int64_t retries_left;
    /** 0 until a walk has hung. */
    _Atomic uint64_t first_try;
};

static size_t retries_within(const struct patience *patience, uint64_t time)
{
    size_t count = time / patience_for_a_walk(patience);
    return count > FEWEST_RETRIES ? count : FEWEST_RETRIES;
}

void patience_start(struct patience *patience)
{
    patience->record = shared_allocate(sizeof *patience->record);
    patience_set_retries(patience, retries_within(patience, RETRY_TIME));
}

void patience_add_option(struct text *command, const struct patience *patience)
{
    if (patience->time_limit)
        text_add(command, " --timeout %.8g", (double)patience->time_limit / 1e6);
}

uint64_t patience_for_a_walk(const struct patience *patience)
{
    return patience->time_limit ? patience->time_limit : DEFAULT_TIME_LIMIT;
}

uint64_t patience_for_setting_up(const struct patience *patience)
{
    return patience->time_limit > SET_UP_TIME ? patience->time_limit : SET_UP_TIME;
}

uint64_t patience_for_a_first_try(const struct patience *patience)
{
    uint64_t limit = patience_for_a_walk(patience);
    uint64_t time = patience->record->first_try;
    return time > 0 && time < limit ? time : limit;
}

bool patience_grant_retry(const struct patience *patience)
{
    return patience->record->retries_left-- > 0;
}

void patience_note_retry(const struct patience *patience, bool has_hung)
{
    struct hang_record *record = patience->record;
    if (has_hung && record->first_try == 0)
        record->first_try = SHORTEST_FIRST_TRY;
    else if (!has_hung && record->first_try > 0)
        record->first_try = FIRST_TRY_GROWTH * patience_for_a_first_try(patience);
}

void patience_set_retries(const struct patience *patience, size_t count)
{
    patience->record->retries_left = (int64_t)count;
}

size_t patience_for_hangs_in_a_row(const struct patience *patience)
{
    return retries_within(patience, RETRY_TIME_IN_A_ROW);
}
