/* The occasion of one walk. */
#pragma once

#include "emulated/truth/trace.h"
#include "harness/damage/plan.h"

/** Zero is valid. Deinit its `truth` at the end. */
struct stop {
    /** Its place in a list of stops, and the place at which the unwinder was last opened. */
    size_t ordinal;
    size_t opened_at;
    struct snapshot snapshot;
    struct truth truth;
    /** Set it for an unwinder that asked for mapped memory. */
    bool is_mapped;
    /** Set it for one to which only whole pages can be absent. */
    bool hides_whole_pages;
    /** NULL if the unwinder sees the snapshot as it is. */
    const struct damage *damage;

    /* Private. */
    struct damage room;
};

/** `variant` is 0, or the last answer's next_variant. */
void stop_prepare(struct stop *stop, struct trace *trace, size_t step,
                  const struct damage_plan *plan, uint64_t variant);
