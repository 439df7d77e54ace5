/* One finding in Markdown, for a maintainer who has never used truestack. */
#pragma once

#include "harness/result/case_result.h"

#define BUG_REPORT_FILE "report.md"
#define BUG_REPORT_SCENARIO "scenario.yaml"

struct bug_report {
    struct case_result result;
    const struct finding_result *finding;
    /** The name that it declares. */
    const char *unwinder;
    /** Lines for truestack and its libraries. */
    const char *versions;
    /** The text of the scenario, and the command that runs it. */
    const char *scenario;
    const char *command;
    /** The text of an export's true frames, or else why there is no export. The other is NULL. */
    const char *frames;
    const char *why_no_core;
};

void add_bug_report(struct text *text, const struct bug_report *report);
