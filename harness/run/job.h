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
