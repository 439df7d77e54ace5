/* Judges what an answer says beyond pcs and registers: methods, locals, identities and counts. */
#pragma once

#include "emulated/truth/logical.h"
#include "harness/judge/blame.h"

static inline struct frame_source source_of(const struct judge_input *input, size_t index)
{
    return frame_source(input->snapshot, true_frame_at(input, index));
}

/** In frames or alone. */
static inline bool reports_methods(const struct judge_input *input)
{
    return input->declares->reports &
           (TRUESTACK_REPORTS_LOGICAL_FRAMES | TRUESTACK_REPORTS_METHODS_ALONE);
}

/** True if the unwinder declares that it leaves out frames of this one's kind. */
static inline bool is_hidden(const struct judge_input *input, size_t index)
{
    return input->declares->hides && (source_of(input, index).kind & input->declares->hides);
}

/** How many of the true frames from `first` up to `end` are not hidden. */
static inline size_t count_shown(const struct judge_input *input, size_t first, size_t end)
{
    size_t count = end > first ? end - first : 0;
    for (size_t i = first; input->declares->hides && i < end; i++)
        count -= is_hidden(input, i);
    return count;
}

/** How many logical frames the unwinder must report in a true frame. 0 if any will do. */
size_t expected_logical_count(const struct judge_input *input, size_t index);

/** Compares a frame whose pc and sp are right. A difference's `number` is its logical frame's. */
struct difference compare_logical(const struct judge_input *input, size_t index);

/** True if neither side has a method in the frame, and its identity, if any, is right. */
bool is_rightly_native(const struct judge_input *input, size_t index);

/** True if a frame past frame 0 is right, with its methods too unless the tables lack them. */
bool has_found_a_caller(const struct judge_input *input, const struct judgement *judgement);

/** For a walk that ended by saying how many frames it left out. */
struct difference compare_left_out(const struct judge_input *input);

/** Keeps the identities of the first `count` frames, for later stops to be held to. */
void remember_identities(const struct judge_input *input, size_t count);

/** Returns false if no runtime's frame, and no hidden one, has a part in the difference. */
bool blame_in_source(const struct judge_input *input, const struct difference *difference,
                     struct culprit *culprit);

/** For a difference that compare_logical() or compare_left_out() found. */
enum diagnosis diagnose_logical(enum aspect aspect);
