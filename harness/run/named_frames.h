/* Checks the truth against a scenario's `expect: {frames: [...]}`. */
#pragma once

#include "harness/run/loaded_scenario.h"

struct named_frames {
    struct loaded_scenario *loaded;
    bool has_matched;
    /** What the truth was at the first stop where it differed. */
    struct text mismatch;
};

void named_frames_deinit(struct named_frames *frames);
void named_frames_check(struct named_frames *frames, struct trace *trace);

/** The frames must be true at every stop that the scenario names or, if it names none, at one. */
const char *named_frames_fault(struct named_frames *frames);
