/* Several unwinders' answers at one stop, held at once. */
#pragma once

#include "harness/host/worker.h"
#include "harness/run/loaded_scenario.h"

/** Set `loaded` and `trace`, and zero the rest. */
struct answer_set {
    struct loaded_scenario *loaded;
    struct trace *trace;
    /* These may be set too. They go to each worker. */
    struct listener listener;
    bool keep_output;
    bool in_foreground;

    /** Each has its unwinder, and the answer of its last walk. */
    VECTOR(struct worker) workers;
};

void answer_set_deinit(struct answer_set *answers);

/** False if an edit makes many walks of each stop, so that no one answer stands for it. */
bool answer_set_is_possible(const struct loaded_scenario *loaded);

/** Opens the unwinder afresh and walks these steps. If that fails, it is not added. */
bool answer_set_ask(struct answer_set *answers, const struct unwinder *unwinder,
                    const size_t *steps, size_t count, struct error *error);

/**
 * Adds a table of the answers at `step`, for the true frames from `first` up to `end`. It calls
 * `anchor` S, or if that is 0, the sp of frame 0.
 */
void answer_set_describe(struct text *text, const struct answer_set *answers, size_t step,
                         size_t first, size_t end, uint64_t anchor);
