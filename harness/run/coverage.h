/* Which instructions of a library ran, function by function. Only those were checked. */
#pragma once

#include "harness/judge/code_index.h"

#include <jansson.h>

/** Zero is valid, and notes nothing. */
struct coverage {
    const struct module *module;
    /** In the order in which they first ran. */
    VECTOR(uint64_t) pcs;
    struct map has_run;
};

void coverage_deinit(struct coverage *coverage);

/** Call before each instruction. */
void coverage_note(struct coverage *coverage, const struct site *site);

/** An array with an object for each function that was entered, the called one first. */
json_t *coverage_to_json(const struct coverage *coverage, struct code_index *code_index);
