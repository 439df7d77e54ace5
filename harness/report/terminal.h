/* The report that `run` prints. */
#pragma once

#include "harness/result/case_result.h"
#include "support/text.h"

struct terminal_style {
    bool colour;
    /** Lists every case, and every finding in full. */
    bool verbose;
    /** Nothing else is said of the case, so it gives its own counts and error. */
    bool is_alone;
    /** Shows known findings in full. */
    bool explain_known;
};

/** Adds what there is to say about one case, which may be nothing. */
void terminal_add_case(struct text *text, const struct case_result *result,
                       const struct terminal_style *style);

/** Adds a percentage in a column of 9. It rounds down, so that 100% means all. */
void terminal_add_share(struct text *text, uint64_t part, uint64_t whole);

/** Adds the closing table of unwinders by architecture. */
void terminal_add_summary(struct text *text, const struct case_list *list);
