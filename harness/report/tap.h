/* TAP version 13, printed as the cases end, with the plan last. Cases are numbered from 1. */
#pragma once

#include "harness/report/report.h"

void tap_add_start(struct text *text);
void tap_add_case(struct text *text, const struct case_result *result, size_t number);
void tap_add_comment(struct text *text, const char *lines);
void tap_add_end(struct text *text, const struct report *report);
