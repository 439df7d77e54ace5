/* The JSON report, from which every other report is made. docs/command-line.md has its format. */
#pragma once

#include "harness/run/case.h"

#include <jansson.h>

enum {
    REPORT_FORMAT = 1
};

json_t *case_to_json(const struct test_case *test);

/** `shard` may be NULL. `problems` has a line for each error outside any case. */
bool json_report_write(json_t *cases, json_t *shard, const char *problems, const char *path,
                       struct error *error);

/** A new array of the cases, without what only the HTML report needs. */
json_t *json_without_listings(const json_t *cases);

/** Paths, symbols and a plug-in's words may be any bytes, but JSON must be UTF-8. NULL is null. */
json_t *json_text(const char *text);

/** "" if the member is absent or is no string. */
const char *json_text_at(const json_t *object, const char *key);
/** 0 if the member is absent or is no integer. */
uint64_t json_count_at(const json_t *object, const char *key);
enum status json_status(const json_t *report_case);
