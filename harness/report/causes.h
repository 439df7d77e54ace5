/* A run's groups of findings, as text. */
#pragma once

#include "harness/report/terminal.h"
#include "harness/result/groups.h"

/** Adds the group at `index`: what its findings have in common, and with `explains`, its example.
 */
void add_cause(struct text *text, const struct case_list *list, struct group_list groups,
               size_t index, bool explains, const struct terminal_style *style);

/** Adds those that the style shows, worst first. */
void add_causes(struct text *text, const struct case_list *list, struct group_list groups,
                const struct terminal_style *style);

/** Adds a line that counts by blame the findings that fail, and one for the ignored; if any. */
void add_blame_summary(struct text *text, struct group_list groups);
