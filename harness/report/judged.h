/* What was judged, in words. */
#pragma once

#include "harness/result/case_result.h"
#include "support/text.h"

/** Adds one line on the cases of `unwinder` among these, or nothing if none was walked. */
void add_what_was_judged(struct text *text, const struct case_result *cases, size_t count,
                         const char *unwinder);
