/*
 * Finds the frame in which a non-local jump lands.
 *
 * Stacks may lie inside frames of other stacks, and abandoned chains are kept, so several frames
 * can hold one sp. It belongs to the one that was entered last, which has overwritten any other.
 */
#pragma once

#include "emulated/truth/classify.h"

/** How well a frame fits, worst first. */
enum fit {
    FIT_NONE,
    /** Its part of the stack holds the sp. */
    FIT_STACK,
    /** A symbol also shows that the target is in its function. */
    FIT_FUNCTION,
    /** It waits at that very pc and sp. */
    FIT_RESUMED,
};

/** Zero means none. */
struct landing {
    enum fit fit;
    struct true_frame *frame;
    /** Of the chain that it is in. */
    struct true_frame *innermost;
};

/** Returns `best`, or a better landing in the chain that begins at `innermost`, which may be NULL.
 */
struct landing seek_landing(const struct transfer_facts *facts, struct true_frame *innermost,
                            struct landing best);

/** True if the frame had just this sp at its call, which makes a further search needless. */
static inline bool landing_has_same_sp(const struct transfer_facts *facts, struct landing landing)
{
    return landing.fit == FIT_RESUMED || (landing.frame && landing.frame->sp == facts->sp);
}
