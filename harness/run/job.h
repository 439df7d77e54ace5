/* One scenario on one architecture: recorded once, and checked with every unwinder. */
#pragma once

#include "harness/run/pool.h"
#include "harness/run/settings.h"
#include "harness/scenario/scenario.h"

#include <jansson.h>
#include <stdatomic.h>

struct job {
    const struct settings *settings;
    const struct scenario *scenario;
    /** NULL for a real program, and for a scenario that could not be read. */
    const struct arch *arch;
    /** Why the job cannot run, or NULL. */
    const struct error *error;
    const struct tokens *tokens;
    _Atomic uint64_t *progress;
};

/** Returns an array with a case for each unwinder, in the form of the JSON report. */
json_t *job_run(const struct job *job);

/** The same as a task of a pool, which writes that array to `output`. */
bool job_write(void *job, int output);

/** Runs a job with one unwinder in a child. Returns its case, or NULL if the child died. */
json_t *job_run_alone(struct job *job);
