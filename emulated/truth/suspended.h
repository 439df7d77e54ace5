/*
 * The chains that wait on other stacks, each known by its innermost frame. After a context switch
 * that frame is the function which made it.
 *
 * A chain that waits at the sp of an earlier one has overwritten it. Mostly the earlier one had
 * been abandoned, but coroutines that share a stack copy it out and back. So some are kept, and
 * known again by the bytes of their stack.
 */
#pragma once

#include "emulated/truth/frame.h"
#include "support/map.h"

enum {
    SUSPENDED_LIMIT = 65536,
    OVERWRITTEN_LIMIT = 4096,
};

/** Zero is valid. */
struct suspended {
    /** The latest at each sp. The earlier ones follow by `overwritten`. */
    struct map by_sp;
    /** Some of the same again, by the sps of their innermost callers. */
    struct map by_callers;
    size_t overwritten_count;
};

void suspended_deinit(struct suspended *suspended);

/** Returns a chain that was dropped for this one, or NULL. */
struct true_frame *suspended_add(struct suspended *suspended, const struct guest *guest,
                                 struct true_frame *innermost);
void suspended_remove(struct suspended *suspended, const struct true_frame *innermost);

/** A chain that is likely to have a frame at `sp`, or NULL. */
struct true_frame *suspended_near(const struct suspended *suspended, const struct guest *guest,
                                  uint64_t sp);

/** Zero is before the first. */
struct suspended_cursor {
    size_t index;
    struct true_frame *innermost;
};

/** Moves to the next chain. Returns false after the last. */
bool suspended_next(const struct suspended *suspended, struct suspended_cursor *cursor);
