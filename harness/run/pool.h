/* Tasks in child processes, some at a time, whose results come back in the order they began. */
#pragma once

#include "support/alloc.h"
#include "support/deadline.h"

#include <stdbool.h>
#include <sys/types.h>

/** Tokens in a pipe, as in make, so that nested pools together run no more than -j tasks. */
struct tokens {
    int ends[2];
};

void tokens_init(struct tokens *tokens, unsigned jobs);
void tokens_deinit(struct tokens *tokens);

struct task_result {
    void *tag;
    /** What the task wrote. */
    void *bytes;
    size_t size;
    /** Unless it is 0, it wrote nothing of use. See child_fail(). */
    int status;
};

struct pool {
    const struct tokens *tokens;
    /** Receives each result, which is valid only during the call. */
    void (*finish)(void *context, const struct task_result *result);
    /** Called several times a second while waiting. May be NULL. */
    void (*tick)(void *context);
    void *context;
    /** Tasks that are still running then are killed. May be NULL. */
    const struct deadline *deadline;

    /* Private. */
    VECTOR(struct task) tasks;
    size_t first_unfinished;
    size_t running;
};

/** Waits for room, then calls `work` in a child, which writes its result to `output`, or returns
 * false and leaves errno. */
void pool_start(struct pool *pool, bool (*work)(void *argument, int output), void *argument,
                void *tag);

/** Waits for all tasks and releases the pool. */
void pool_drain(struct pool *pool);
