/* Verdicts, counted by the kind of code at the stop. Nothing here is a pointer. */
#pragma once

#include "harness/terms/terms.h"

enum {
    /** More than there are kinds of frame and compilers. */
    CODE_KIND_LIMIT = 12,
    CODE_KIND_SIZE = 16,
};

/** Zero is valid. */
struct by_code {
    size_t count;
    struct code_kind {
        /** A compiler, such as "c2", or else a kind of frame. */
        char name[CODE_KIND_SIZE];
        uint64_t verdicts[VERDICT_COUNT];
    } items[CODE_KIND_LIMIT];
};

/** The counts for that name, which start at 0. Names past the limit share the last. */
uint64_t *by_code_verdicts(struct by_code *by_code, const char *name);

void by_code_add(struct by_code *total, const struct by_code *more);
