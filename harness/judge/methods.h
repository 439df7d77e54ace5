/*
 * Judging by methods alone. Such an answer is one list of methods with no physical frames, so it is
 * first aligned with the true frames. A difference's `frame` is then a true frame, its `number` a
 * logical frame in that, and its `reported` a place in the list.
 */
#pragma once

#include "harness/judge/diagnose.h"
#include "harness/judge/further.h"

static inline bool gives_methods_alone(const struct judge_input *input)
{
    return input->declares->reports & TRUESTACK_REPORTS_METHODS_ALONE;
}

/* These stand in for judge(), verdict_of() and find_further_faults(). */
struct judgement judge_methods(const struct judge_input *input);
enum verdict verdict_of_methods(const struct judge_input *input,
                                const struct difference *difference);
size_t find_further_method_faults(const struct judge_input *input,
                                  const struct judgement *judgement, struct further_fault *faults,
                                  size_t limit);

/** For ASPECT_PC, which here means that a step led to another method than the true one. */
enum diagnosis diagnose_step_to_method(const struct judge_input *input,
                                       const struct difference *difference);

/**
 * Returns, for each true frame and for their end, the place in the list where its methods begin.
 * Past a wrong method, each frame gets as many as it should have. Release with free().
 */
size_t *align_methods(const struct judge_input *input);
