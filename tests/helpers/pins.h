/* The findings that `cfi` is known to have in compiled programs: tests/pinned_findings.txt. */
#pragma once

#include "helpers/report.h"

/**
 * The case has exactly the findings that are pinned for `name`, which may be none.
 * With TRUESTACK_RENEW_PINS in the environment, they are pinned instead.
 */
void assert_pinned(const char *name, json_t *report_case);
