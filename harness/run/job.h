/* One scenario on one architecture: recorded once, and checked with every unwinder. */
#pragma once

#include "harness/result/case_result.h"
#include "harness/run/pool.h"
#include "harness/run/settings.h"
#include "harness/scenario/scenario.h"

#include <stdatomic.h>

struct job {
    const struct settings *settings;
    const struct scenario *scenario;
    /** NULL for a real program, and for a scenario that could not be read. */
    const struct arch *arch;
    /** Why the job cannot run, or NULL. */
    const struct error *error;
    const struct tokens *tokens;
    /* For a progress line: the stops walked and, unless it is NULL, the instructions run. */
    _Atomic uint64_t *progress;
    _Atomic uint64_t *instruction_count;
    /** As in struct check. */
    const struct finding_kind *replayed_kind;
    /** Ends job_run_alone(), which then fails. May be NULL. */
    const struct deadline *deadline;
};

/** Adds a case for each unwinder to `list`. */
void job_run(const struct job *job, struct case_list *list);

/** The same as a task of `pool`. */
void job_start(struct job *job, struct pool *pool, void *tag);
/** Adds the cases that such a task wrote. Fails if it died. */
bool job_read(const struct task_result *result, struct case_list *list, struct error *error);

/** Runs a job in a child, and adds its cases. Fails if the child died. */
bool job_run_alone(struct job *job, struct case_list *list, struct error *error);
