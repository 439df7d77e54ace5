/* The loop of `run` and of `fuzz`: prepare a stop, walk it, hand over the answer, and go on. */
#pragma once

#include "harness/host/session.h"

/** One walk of a loop. A stop has several under an exhaustive edit. */
struct position {
    size_t ordinal;
    uint64_t variant;
};

struct walk_loop {
    struct trace *trace;
    const struct damage_plan *plan;
    /** The unwinder's truestack_habit. */
    uint32_t habits;
    const size_t *steps;
    size_t count;
    /** The walk that is under way. In shared memory, it says where a process died. */
    struct position *at;
    struct stop *stop;
    struct answer *answer;
};

struct walk_hooks {
    /** Returns false to leave the stop out. May be NULL. */
    bool (*wants)(void *context);
    /** Called just before the walk. */
    void (*begin)(void *context);
    /** Called just after it. Returns false to end the loop at this walk. */
    bool (*end)(void *context);
    void *context;
};

/** Fills in `stop` for the walk at `at`. */
void walk_loop_prepare(struct walk_loop *loop);

/** Moves `at` past the walk that gave `answer`. */
void walk_loop_advance(struct walk_loop *loop);

/** Walks from `at` to the last step. Fails if a stop cannot be shown to the unwinder. */
bool walk_loop_run(struct walk_loop *loop, struct session *session, struct walk_hooks hooks,
                   struct error *error);
