/* The logical frames that a core's expected frame takes from an unwinder's answer. */
#pragma once

#include "harness/host/answer.h"
#include "harness/scenario/capture.h"

/** False for no list, a list with a guess in it, or one that the walk may not have finished. */
bool gives_methods(const struct answer *answer, size_t index);

/* These need gives_methods(). */
void take_methods(struct capture_frame *frame, struct arena *arena, const struct answer *answer,
                  size_t index);
bool has_same_methods(const struct capture_frame *frame, const struct answer *answer, size_t index);
