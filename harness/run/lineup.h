/* Several unwinders' answers at one stop, held at once. */
#pragma once

#include "harness/host/worker.h"
#include "harness/run/subject.h"

/** Set `subject` and `trace`, and zero the rest. */
struct lineup {
    struct subject *subject;
    struct trace *trace;
    /* These may be set too. They go to each worker. */
    struct listener listener;
    bool keep_output;
    bool in_foreground;

    /** Each has its unwinder, and the answer of its last walk. */
    VECTOR(struct worker) workers;
};

void lineup_deinit(struct lineup *lineup);

/** False if an edit makes many walks of each stop, so that no one answer stands for it. */
bool lineup_is_possible(const struct subject *subject);

/** Opens the unwinder afresh and walks these steps. If that fails, it is not added. */
bool lineup_ask(struct lineup *lineup, const struct unwinder *unwinder, const size_t *steps,
                size_t count, struct error *error);

/** Adds a table of the answers at `step`, for the true frames from `first` up to `end`. */
void lineup_describe(struct text *text, const struct lineup *lineup, size_t step, size_t first,
                     size_t end);
