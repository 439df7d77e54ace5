/* The logical frames that a core's expected frame takes from an unwinder's answer. */
#pragma once

#include "harness/host/answer.h"
#include "harness/scenario/capture.h"

/**
 * Gives `frame` those of the answer's frame `index` if it has none yet, and otherwise says whether
 * they are the same. A list with a guess in it, or one that the walk may not have finished, is
 * ignored.
 */
bool agree_on_methods(struct capture_frame *frame, struct arena *arena, const struct answer *answer,
                      size_t index);
