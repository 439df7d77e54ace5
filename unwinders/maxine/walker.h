/* The reference walk over Maxine's frames. */
#pragma once

#include "managed/walker.h"
#include "maxine/frame.h"

struct maxine_cursor {
    const struct managed_walker *walker;
    struct truestack_walk *host;
    struct maxine_frame frame;
    /** The newest frame as native tables give it, for its link register. */
    struct unwind_frame top;
    /** The newest anchor that has not been passed. */
    uint64_t anchor;
    struct managed_circuit circuit;
    bool is_done;
    /** Why a function returned false. */
    const char *error;
};

/** The parts of a walk that a variant may replace. */
struct maxine_steps {
    bool (*find_exit)(struct truestack_walk *host, const struct maxine_frame *frame,
                      struct maxine_exit *exit);
    /** Reports the frame that the cursor is at, with its methods and locals. */
    bool (*report)(struct maxine_cursor *cursor, const struct maxine_exit *exit);
    /** Moves the cursor to the next Java frame, or marks it as done. */
    bool (*advance)(struct maxine_cursor *cursor, const struct maxine_exit *exit);
    /** Ends a walk that found all of `count` frames. */
    enum truestack_ending (*finish)(const struct maxine_cursor *cursor, uint64_t count);
};

/** Ends a walk with the Inspector's truncated frame. */
enum truestack_ending maxine_truncate(struct truestack_walk *host, uint64_t omitted);

extern const struct maxine_steps maxine_steps;

/** The reference. A variant copies it, and replaces open() by a call to maxine_walker_open(). */
extern const struct truestack_unwinder maxine_unwinder;

/** A walk reports at most `limit` frames, which may be MANAGED_NO_LIMIT. `steps` must outlive it.
 */
const char *maxine_walker_open(const struct truestack_target *target,
                               const struct maxine_steps *steps, uint64_t limit, void **state);
