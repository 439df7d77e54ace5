/* Names for the parts of a case that stay the same from one checkout or build to the next. */
#pragma once

#include "harness/result/known.h"
#include "harness/run/settings.h"

#include <string.h>

/** The scenario of the entries for `fuzz`. Their `in` is a cause. */
#define FUZZ_SCENARIO "fuzz::"

/** Such a case is one fault of a campaign. It says nothing of other faults, nor of what was judged.
 */
static inline bool is_from_fuzzing(const char *scenario)
{
    return strcmp(scenario, FUZZ_SCENARIO) == 0;
}

/** "SUITE::PATH" inside a suite, or else the real path, or else `path` if there is no such file. */
const char *scenario_identity(struct arena *arena, const char *path);

/** The identity of what the baseline at `baseline_path` calls `name`. */
const char *scenario_identity_in(struct arena *arena, const char *baseline_path, const char *name);
/** The reverse. */
const char *scenario_name_in(struct arena *arena, const char *baseline_path, const char *identity);

bool run_has_unwinder(const struct settings *settings, const char *name);

/**
 * The options that change which findings there are, in one spelling; "" if there are none. If
 * `result` is given, a `stop: new` in its scenario counts as one, since it may pass over a failure.
 */
const char *options_identity(struct arena *arena, const struct settings *settings,
                             const struct case_result *result);
/** False for text that options_identity() never gives. */
bool begins_as_options_do(const char *text);

/** The unwinder of a case in the report: one of the run's, or a reference that stood in. */
struct unwinder unwinder_labelled(const struct settings *settings, const char *label);
