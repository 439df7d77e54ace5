/* The reports that CI systems read. `problems` has a line for each error outside any case. */
#pragma once

#include "support/text.h"

#include <jansson.h>

/** JUnit XML, with a suite for each unwinder and architecture. */
void junit_add_report(struct text *text, const json_t *cases, const char *problems);

/* TAP version 13, with the plan at the end. Cases are numbered from 1. */
void tap_add_start(struct text *text);
void tap_add_case(struct text *text, const json_t *test, size_t number);
void tap_add_comment(struct text *text, const char *lines);
void tap_add_end(struct text *text, size_t case_count, const char *problems);
