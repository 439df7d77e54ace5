/* Logical frames and locals, laid out for people. Every line is indented and ends in a newline. */
#pragma once

#include "harness/judge/diagnose.h"
#include "support/text.h"

/** The part of an answer's `logicals` that goes with one frame. */
struct method_range {
    size_t first;
    size_t count;
};

/**
 * Adds the methods that run in one frame: the true ones and, from `column` on, the reported ones.
 * With no answer, it adds their locals too.
 */
void list_logical_frames(struct text *text, const struct judge_input *input, size_t index,
                         struct method_range reported, size_t column);

/** Adds reported methods on one line. */
void add_reported_methods(struct text *text, const struct judge_input *input,
                          struct method_range reported);

/** Adds a line on a wrong local, slot, identity or count. */
void explain_logical(struct text *text, const struct judge_input *input,
                     const struct difference *difference, uint64_t anchor);

/** Says why the blame is what it is, if a runtime's tables or inlining bear on it. Else NULL. */
const char *source_blame_text(const struct judge_input *input, const struct cause *cause);
