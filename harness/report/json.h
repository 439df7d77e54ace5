/* The JSON report, from which every other report is made. docs/command-line.md has its format. */
#pragma once

#include "harness/run/case.h"

#include <jansson.h>

json_t *case_to_json(const struct test_case *test);

bool json_report_write(json_t *cases, const char *path, struct error *error);

/** Paths, symbols and a plug-in's words may be any bytes, but JSON must be UTF-8. NULL is null. */
json_t *json_text(const char *text);

/** "" if the member is absent or is no string. */
const char *json_text_at(const json_t *object, const char *key);
/** 0 if the member is absent or is no integer. */
uint64_t json_count_at(const json_t *object, const char *key);
enum status json_status(const json_t *report_case);
