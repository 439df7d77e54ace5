/* The JSON report, from which every other report is made. docs/reports.md gives its format. */
#pragma once

#include "harness/run/case.h"

#include <jansson.h>

json_t *case_to_json(const struct test_case *test);

bool json_report_write(json_t *cases, const char *path, struct error *error);

/** "" if the member is absent or is no string. */
const char *json_text_at(const json_t *object, const char *key);
/** 0 if the member is absent or is no integer. */
uint64_t json_count_at(const json_t *object, const char *key);
enum status json_status(const json_t *report_case);
