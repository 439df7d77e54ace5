/* How much of a library's function a case ran, for the terminal. */
#pragma once

#include "harness/result/case_result.h"
#include "support/text.h"

/** Unless `in_full`, long lists are cut. */
void add_coverage(struct text *text, const struct case_result *result, bool in_full);
