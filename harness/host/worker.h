/* Walks a trace in worker processes, so that whatever an unwinder does costs only that stop. */
#pragma once

#include "emulated/truth/trace.h"
#include "harness/damage/plan.h"
#include "harness/host/session.h"
#include "harness/host/watchdog.h"

/**
 * These run in the worker or, for a stop that killed it, in the caller. So they must keep their
 * results in shared memory.
 */
struct listener {
    /** Returns false to leave the stop out. May be NULL. */
    bool (*wants)(void *context, const struct stop *stop);
    /** May be NULL. */
    void (*answered)(void *context, const struct stop *stop, const struct answer *answer);
    void *context;
};

struct worker {
    const struct unwinder *unwinder;
    const struct guest_view *view;
    const struct damage_plan *plan;
    struct trace *trace;
    /** Sends what the unwinder prints to standard error, rather than nowhere. */
    bool keep_output;
    /** Walks in this very process, with no limit of time, for a debugger. A crash ends it. */
    bool in_foreground;
    /** Of the last walk. */
    struct answer *answer;

    /* Private. */
    struct worker_progress *progress;
};

void worker_init(struct worker *worker, const struct unwinder *unwinder,
                 const struct guest_view *view, const struct damage_plan *plan,
                 struct trace *trace);
void worker_deinit(struct worker *worker);

/**
 * Opens the unwinder afresh and walks at these steps, in order. `*done` falls short of `count` if
 * it died or hung so often that going on would only waste time. Fails if it cannot be opened.
 * A walk that runs out of time or memory is told to the listener only if it does so again.
 */
bool worker_walk(struct worker *worker, const size_t *steps, size_t count,
                 const struct listener *listener, size_t *done, struct error *error);
