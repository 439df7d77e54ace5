/* Carries a core's walk on where the tables end, by frame pointers that the code is seen to keep.
 */
#pragma once

#include "harness/capture/inventory.h"
#include "harness/tables/code_index.h"

struct record_walk {
    struct code_index *code_index;
    const struct snapshot *snapshot;
    const struct inventory *inventory;
    /** No frame record of the next frame lies below this. It starts as 0. */
    uint64_t floor;
};

enum record_step {
    RECORD_FOUND,
    RECORD_OUTERMOST,
    RECORD_UNSURE,
};

/**
 * Finds the caller of `frame`, by its table if it has one and else by its frame record. The
 * caller's sp is 0 if nothing tells it. `is_innermost` gives the frame the snapshot's registers.
 */
enum record_step record_walk_step(struct record_walk *walk, const struct capture_frame *frame,
                                  bool is_innermost, struct capture_frame *caller);
