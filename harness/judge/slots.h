/* Judges the slots that an answer describes, against those that the frame's runtime describes. */
#pragma once

#include "harness/judge/judge.h"

/**
 * For a frame whose pc and sp are right. The difference has both addresses, with 0 for none. Its
 * `number` counts among the answer's slots or, for ASPECT_SLOT_MISSING, among the frame's true
 * ones.
 */
struct difference compare_slots(const struct judge_input *input, size_t index);

/** The label of the slot in such a difference. */
const char *differing_label(const struct judge_input *input, const struct difference *difference,
                            struct arena *arena);
