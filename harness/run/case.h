/* One scenario, architecture and unwinder: what its checks have found so far. */
#pragma once

#include "harness/result/case_result.h"
#include "harness/run/check.h"

struct test_case {
    const struct scenario *scenario;
    /** NULL if the scenario could not be read. */
    const struct arch *arch;
    const struct unwinder *unwinder;
    const struct settings *settings;

    /** Whose callee-saved registers are judged. NULL until the scenario is loaded. */
    const struct arch *convention;
    /** Those of the scenario's tags that the unwinder or the run goes without. */
    struct text tags_left_out;

    struct counts counts;
    /** In order of their first stops. Their ordinals count from the start of the run. */
    VECTOR(struct finding *) findings;
    /** Those that are no failures. */
    VECTOR(struct finding *) excused;
    struct map by_key;
    struct record_index records;
    /** The first thing that kept it from running to the end. */
    bool has_error;
    struct error error;
    /** How the truth differs from `expect: {frames: ...}`, or NULL. */
    const char *wrong_frames;
    /** --max-stops ended it early. */
    bool was_cut;
    /** See selection_names_places(). */
    bool stops_are_named;
    /** NULL unless its stops include `new`. */
    const struct novelty *novelty;
};

void case_deinit(struct test_case *test);

/** Only the first error is kept. */
void case_fail(struct test_case *test, const struct error *error);

/**
 * The same for a scenario that cannot be built or run as it is written. If neither it nor the user
 * chose this 32-bit architecture, it may have been written for 64 bits, and is unsupported.
 */
void case_fail_for_scenario(struct test_case *test, const struct error *error);

/** Adds the next trace's tally. */
void case_add(struct test_case *test, const struct tally *tally);

/** Call after the last tally. */
void case_conclude(struct test_case *test);

/** The entry of `known` that accounts for a finding, or NULL. */
const struct known *case_known_entry(const struct test_case *test, const struct finding *finding);

/** True if `known` is required of this case and no finding matches it. */
bool case_misses(const struct test_case *test, const struct known *known);

/** True if some stops that the scenario chooses were not walked. */
bool case_is_partial(const struct test_case *test);

static inline struct finding_kind kind_of_finding(const struct finding *finding)
{
    return (struct finding_kind){finding->verdict, finding->diagnosis, finding->distance,
                                 finding->blame};
}

/** Call after case_conclude(). The result points only into `arena`. */
struct case_result case_to_result(const struct test_case *test, struct arena *arena);
