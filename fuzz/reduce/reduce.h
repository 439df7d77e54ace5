/* Shrinks a failing scenario while it goes on failing in the same way. */
#pragma once

#include "harness/result/case_result.h"
#include "harness/run/settings.h"
#include "harness/scenario/scenario.h"
#include "support/deadline.h"

/** What must stay the same, in the words of a report. NULL matches anything. */
struct symptom {
    const char *verdict;
    const char *diagnosis;
    const char *blame;
    /** The word of a `struct step_site`. */
    const char *site;
};

struct reduction {
    struct arena arena;
    /** Of the finding that was kept. */
    struct symptom symptom;
    struct finding_kind kind;
    /** The reduced scenario, for one architecture. `truestack run` on it gives the finding. */
    struct text yaml;
    /** Its symptom and the features that it still needs. Equal for two cases of one fault. */
    const char *cause;
    /** It needs no feature but those that most programs have. */
    bool is_common;
    /** How many candidates were run. */
    size_t tries;
    /** reduce() failed only because the scenario, which ran to its end, has no such finding. */
    bool has_no_finding;
    /** The deadline came first. If reduce() did not fail, the result is the best so far. */
    bool is_unfinished;
};

/**
 * Keeps the first finding that fits `wanted` and that the scenario does not know. `settings` has
 * one unwinder, which runs only in child processes. Fails if there is no such finding.
 * `deadline` may be NULL. Deinit `reduction` either way.
 */
bool reduce(struct reduction *reduction, const struct scenario *scenario, const struct arch *arch,
            const struct settings *settings, struct symptom wanted, const struct deadline *deadline,
            struct error *error);
void reduction_deinit(struct reduction *reduction);

/** True if `cause` is `simpler`, or is the same with more features. */
bool cause_includes(const char *cause, const char *simpler);

/**
 * The cause of such a finding if it needed every feature of the scenario. A kind of symptom has
 * another name in a cause that `has_trigger`, which is a feature beyond the ordinary ones.
 */
const char *widest_cause(struct arena *arena, const struct scenario *scenario,
                         struct finding_kind kind, bool has_trigger);

/** How many of `causes`, which are lines, have only features that the scenario has. */
size_t count_possible_causes(const struct scenario *scenario, const char *causes);
