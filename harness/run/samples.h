/* What the HTML report shows of each instruction: its verdicts, and a sample walk for each. */
#pragma once

#include "harness/judge/walk_result.h"
#include "harness/run/shared_records.h"

#include <jansson.h>

/** Runs in the worker, for every walk. `earlier` has the records of the case's earlier traces. */
void samples_add_walk(struct shared_records *shared_records, const struct record_index *earlier,
                      const struct walk_result *judged);

/**
 * {"lines": [TEXT], "functions": [{"name": TEXT, "code": [[OFFSET, INSTRUCTION, RULE]],
 *  "walks": [[OFFSET, INSTRUCTION, VERDICT, FAILS, COUNT, SAMPLE]]}]}
 *
 * Samples have most lines in common, so a SAMPLE is ranges of `lines`, such as "7 2-5". Lines of
 * one form feed divide it into a stop, a diagnosis, frames, slots and reads. It may be empty.
 */
json_t *samples_to_json(const struct record_index *records);

/** A case keeps this many samples of passing walks, and as many of failing ones. */
enum {
    SAMPLE_LIMIT = 4000
};
