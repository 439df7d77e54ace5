/*
 * The faults of a walk besides its first, so that one which is known hides no other. A difference
 * is left out if it may only follow from one further in.
 */
#pragma once

#include "harness/judge/judge.h"

struct further_fault {
    struct difference difference;
    /** A register was left unknown, which is no difference from the truth. */
    bool is_loss;
};

/**
 * Finds at most `limit`, innermost first, and one of a kind for each step from one pc. Losses are
 * sought only if `with_losses`. `judgement` is of a walk that was not cut off.
 */
size_t find_further_faults(const struct judge_input *input, const struct judgement *judgement,
                           bool with_losses, struct further_fault *faults, size_t limit);
