#include "harness/report/report.h"

#include <stdlib.h>

extern const struct report_format json_format, junit_format, html_format;

const struct report_format *const report_formats[REPORT_FORMAT_LIMIT + 1] = {
    &json_format,
    &junit_format,
    &html_format,
};

void report_deinit(struct report *report)
{
    free((void *)report->problems.items);
    case_list_deinit(&report->list);
}

bool report_add_problem(struct report *report, const char *problem)
{
    for (size_t i = 0; i < report->problems.count; i++)
        if (strcmp(report->problems.items[i], problem) == 0)
            return false;
    *VECTOR_ADD(&report->problems) = arena_string(&report->list.arena, problem);
    return true;
}
