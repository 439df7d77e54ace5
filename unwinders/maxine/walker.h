/* The reference walk over Maxine's frames, and the seam where defects go in. */
#pragma once

#include <truestack.h>

enum maxine_defect {
    MAXINE_SOUND,
    MAXINE_COUNTS_LAST_KEPT,
    MAXINE_COUNTS_NONE,
    MAXINE_MARKS_FULL_STACK,
    MAXINE_OMITS_MARKER,
    MAXINE_IGNORES_LINK_REGISTER,
    MAXINE_SIZES_EPILOGUE,
    MAXINE_IDENTIFIES_BY_SP,
    MAXINE_ORDERS_ANCHORS,
    MAXINE_KEEPS_ADAPTER_FP,
    MAXINE_POPS_ARGUMENTS,
};

/** The reference. A variant copies it, and replaces open() by a call to maxine_walker_open(). */
extern const struct truestack_unwinder maxine_unwinder;

/** A walk reports at most `limit` frames. */
const char *maxine_walker_open(const struct truestack_target *target, enum maxine_defect defect,
                               uint64_t limit, void **state);
