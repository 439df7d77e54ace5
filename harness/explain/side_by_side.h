/* Several answers at one stop, as a table. */
#pragma once

#include "harness/judge/judge.h"
#include "support/text.h"

struct column {
    const char *label;
    struct judge_input input;
    struct judgement judgement;
};

/** `truth` has every true frame and no answer. The rows run from `first` up to `end`. */
void list_side_by_side(struct text *text, const struct judge_input *truth,
                       const struct column *columns, size_t count, size_t first, size_t end,
                       uint64_t anchor);
