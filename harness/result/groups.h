/* A run's findings, grouped by likely cause across functions and cases. Every report shows them. */
#pragma once

#include "harness/result/case_result.h"

/** Indexes into a list of cases, and into that case's findings. */
struct finding_ref {
    size_t case_index;
    size_t finding_index;
};

/** Its findings are alike in blame, and in whether they fail, are ignored or are known. */
struct group {
    /** The example's diagnosis and verdict, such as "frame invented (wrong)". */
    const char *title;
    enum blame blame;
    /** The worst of its findings. */
    enum verdict verdict;
    bool is_known;
    bool is_ignored;
    /** The traits that all its findings have, as words; or NULL. */
    const char *traits;
    /** The plainest finding, in the case with the fewest stops. */
    struct finding_ref example;
    /** In the order of the list. */
    const struct finding_ref *members;
    size_t member_count;
    size_t case_count;
    uint64_t stops;
};

/** Zero is a valid empty list. */
struct group_list {
    /** Those that fail the run are first, then the ignored, then the known; each worst first. */
    const struct group *items;
    size_t count;
};

/** Also gives each finding its `group`. The result lies in the list's arena. */
struct group_list group_findings(struct case_list *list);

static inline struct finding_result *finding_at(const struct case_list *list,
                                                struct finding_ref ref)
{
    return &list->cases.items[ref.case_index].findings[ref.finding_index];
}

/**
 * Negative if `a` is worse. Crashes and wrong answers come before walks that only stop, the
 * unwinder's before the tables', and then those with more stops.
 */
int compare_badness(struct finding_kind a, uint64_t a_stops, struct finding_kind b,
                    uint64_t b_stops);
