/* Names what went wrong at a stop that failed. */
#pragma once

#include "harness/judge/blame.h"

struct cause {
    enum verdict verdict;
    enum diagnosis diagnosis;
    /** The N of "pc off by N". */
    uint64_t distance;
    struct difference difference;
    struct culprit culprit;
};

/** All of a cause but its place, in one word. */
static inline uint64_t cause_kind(const struct cause *cause)
{
    return cause->distance << 24 | (uint64_t)cause->verdict << 16 |
           (uint64_t)cause->diagnosis << 8 | cause->culprit.blame;
}

/** For a verdict other than `exact`. */
struct cause diagnose(const struct judge_input *input, const struct judgement *judgement);

/** For a judgement that lost a register. */
struct cause diagnose_loss(const struct judge_input *input, const struct judgement *judgement);

/** These two concern the whole case rather than one function. */
static inline bool concerns_the_root(enum diagnosis diagnosis)
{
    return diagnosis == DIAGNOSIS_ROOT_MISSING || diagnosis == DIAGNOSIS_PAST_ROOT;
}
