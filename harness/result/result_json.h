/* A case as JSON, and back. docs/command-line.md has the format. */
#pragma once

#include "harness/result/groups.h"

#include <jansson.h>

/** Who reads it. Each gets all that the one before it gets. */
enum json_audience {
    JSON_FOR_USERS,
    JSON_FOR_MERGE,
    /** Another process of the same run. */
    JSON_FOR_PARENT,
};

json_t *cases_to_json(const struct case_result *cases, size_t count, enum json_audience audience);

/** They are never read back: whoever has the cases can group them again. */
json_t *groups_to_json(struct group_list groups);

/** Adds an array's cases to `list`. `place` is for the error. */
bool cases_from_json(struct case_list *list, const json_t *array, struct place place,
                     struct error *error);
