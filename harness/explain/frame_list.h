/* Frames, listed in the format of a runtime. */
#pragma once

#include "emulated/synth/runtime.h"
#include "harness/judge/judge.h"

/** Lists the input's answer or, if it has none, the true frames. `format` has a `list`. */
void list_frames_as(const struct runtime_format *format, struct text *text,
                    const struct judge_input *input);
