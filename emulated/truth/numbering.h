/* Numbers for stops: two have the same one only if their pcs and all their callers are the same. */
#pragma once

#include "emulated/truth/frame.h"
#include "support/map.h"

enum {
    /** Numbers run from 1 to this. Stops, chains of callers and addresses all take one. */
    NUMBER_LIMIT = 2000000,
    /** For what was first met after the numbers ran out. */
    UNNUMBERED = 0,
};

/** Zero is valid. Whole keys are compared, not hashes, so nothing can collide. */
struct numbering {
    struct map words;
    struct map pairs;
    VECTOR(struct true_frame *) pending;
};

void numbering_deinit(struct numbering *numbering);

/**
 * For the instruction at `pc`, under `top`, which may be NULL. Each frame keeps its chain's number,
 * so the time does not depend on the depth.
 */
uint32_t number_stop(struct numbering *numbering, const struct guest *guest, uint64_t pc,
                     struct true_frame *top);
