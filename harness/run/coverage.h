/* Which instructions of a library ran, function by function. Only those were checked. */
#pragma once

#include "harness/result/case_result.h"
#include "harness/tables/code_index.h"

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

/** One for each function that was entered, the called one first. */
struct function_coverage *coverage_by_function(const struct coverage *coverage,
                                               struct code_index *code_index, struct arena *arena,
                                               size_t *count);
