/* What the HTML report shows of each instruction: its verdicts, and a sample walk for each. */
#pragma once

#include "harness/judge/walk_result.h"
#include "harness/run/case.h"
#include "harness/run/shared_records.h"

#include <jansson.h>

/** A case keeps this many samples of passing walks, and as many of failing ones. */
enum {
    SAMPLE_LIMIT = 4000
};

/** One walk, as the check that judged it knows it. */
struct sampled_walk {
    const struct walk_result *judged;
    /** The key of the finding that each of its causes belongs to. */
    const uint64_t *findings;
    /** With `walk_from: context`, the walk does not begin at this instruction. */
    const struct step *step;
    size_t ordinal;
    size_t opened_at;
};

/** Runs in the worker, for every walk. `earlier` has the records of the case's earlier traces. */
void samples_add_walk(struct shared_records *shared_records, const struct record_index *earlier,
                      const struct sampled_walk *walk);

/** The key of the finding that gave a record of failing walks its verdict. */
uint64_t samples_first_finding(const struct record *walks);

/**
 * With a finding's own key as `subject`, notes that earlier walks change the unwinder's answers.
 * With the key of a record of its walks, notes the one stop, or "" for none, that the first of them
 * must follow.
 */
void samples_add_history(struct shared_records *shared_records, const struct finding *finding,
                         uint64_t subject, const char *earlier_stop);

/** NULL if nothing is noted of `subject`. */
const char *samples_history(const struct record_index *records, uint64_t subject);

/** The `lines` and `functions` of a Listing, which harness/report/page/data.d.ts describes. */
json_t *samples_to_json(const struct test_case *test);
