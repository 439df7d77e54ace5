/* The report that `run` prints. */
#pragma once

#include "harness/result/groups.h"
#include "support/text.h"

struct terminal_style {
    bool colour;
    /** Lists every case, and every finding in full. */
    bool verbose;
    /** Nothing else is said of the case, so it gives its own counts and error. */
    bool is_alone;
    /** Shows known findings in full. */
    bool explain_known;
    /** A case gets one line for all its findings, since their causes are explained at the end. */
    bool is_brief;
};

static inline bool terminal_shows(const struct terminal_style *style,
                                  const struct finding_result *finding)
{
    return finding_fails(finding) || (finding->is_known ? style->explain_known : style->verbose);
}

/* The parts of a finding. The first two end in no newline. */
void terminal_add_case_name(struct text *text, const struct case_result *result);
void terminal_add_place(struct text *text, const struct case_result *result,
                        const struct finding_result *finding);
void terminal_add_explanation(struct text *text, const struct finding_result *finding);

/** Of those that the style shows. NULL if there is none. */
const struct finding_result *worst_finding(const struct case_result *result,
                                           const struct terminal_style *style);

/** Adds what there is to say about one case, which may be nothing. */
void terminal_add_case(struct text *text, const struct case_result *result,
                       const struct terminal_style *style);

/** Adds a percentage in a column of 9. It rounds down, so that 100% means all. */
void terminal_add_share(struct text *text, uint64_t part, uint64_t whole);

/** Adds the closing table of unwinders by architecture, and the totals. */
void terminal_add_summary(struct text *text, const struct case_list *list,
                          struct group_list groups);
