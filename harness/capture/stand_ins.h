/*
 * A walk copies words that it never looks at, such as saved registers, and they may hold anything.
 * Each value that is not an address gets a numbered stand-in, which tells nothing of it.
 */
#pragma once

#include "harness/scenario/capture.h"

/** In shared memory, since workers meet values too. One process at a time writes to it. */
struct stand_ins {
    const struct capture *capture;
    /** Until it is set, values are only noted. */
    bool is_on;
    /** One more than the highest number that was given out. */
    uint32_t used_count;
    uint32_t count;
    /** By number. */
    struct noted_value {
        uint64_t value;
        /** It stands for itself. */
        bool is_kept;
        /** An earlier import has kept it. */
        bool was_kept;
    } values[CAPTURE_STAND_IN_LIMIT];
    /* Private. A hash table of numbers, each plus 1. */
    uint32_t index[2 * CAPTURE_STAND_IN_LIMIT];
};

/** `earlier` is a part of `capture` whose stand-ins keep their numbers, or NULL. */
struct stand_ins *stand_ins_create(const struct capture *capture, const struct capture *earlier);
void stand_ins_destroy(struct stand_ins *stand_ins);

/**
 * What to store in the place of `value`, which may be one of the earlier stand-ins. A register of
 * two words gets two, as it does where it is saved.
 */
uint64_t stand_in_for(struct stand_ins *stand_ins, uint64_t value);

static inline bool is_stand_in(const struct capture *capture, uint64_t value)
{
    return value - first_stand_in(capture->arch) < capture->stand_in_count;
}
