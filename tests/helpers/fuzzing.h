/* Running `truestack fuzz` and checking what it leaves. */
#pragma once

#include "helpers/test.h"

struct fuzzing {
    struct outcome outcome;
    /** A new one for each run. */
    const char *folder;
};

__attribute__((format(printf, 1, 2))) struct fuzzing run_fuzz(const char *format, ...);

/** Fails unless there is a finding, and each is 15 lines or fewer and fails when it is run. */
void assert_short_and_replayable(struct fuzzing fuzzing, const char *unwinder);
