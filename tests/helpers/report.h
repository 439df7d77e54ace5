/* Running the truestack binary and looking things up in its JSON report. */
#pragma once

#include "helpers/test.h"

#include <jansson.h>

struct run {
    struct outcome outcome;
    /** The parsed report. It lives until the program ends. */
    json_t *json;
};

/** Runs `truestack ARGUMENTS --json FILE`, as run_shell() does. A missing report fails. */
__attribute__((format(printf, 1, 2))) struct run run_truestack(const char *format, ...);

/* In these lookups NULL matches anything, and the first match is the result. */

/** Fails if there is no such case. `scenario` is the end of its path. */
json_t *case_of(struct run run, const char *scenario, const char *arch, const char *unwinder);
/** NULL if there is no such finding. */
json_t *find_finding(json_t *report_case, const char *function, const char *diagnosis);
/** Fails if there is no such finding. */
json_t *finding_of(json_t *report_case, const char *function, const char *diagnosis);

/* These fail if the member is absent or has another type. */
const char *string_at(json_t *object, const char *key);
json_int_t number_at(json_t *object, const char *key);
/** How many of a case's stops had this verdict. */
json_int_t verdict_count(json_t *report_case, const char *verdict);
