/* The "Native frames" and "Java frames" of a HotSpot crash report, in HotSpot's own format. */
#pragma once

#include "harness/judge/judge.h"
#include "support/text.h"

/** Lists the input's answer or, if it has none, the true frames. */
void hs_err_add_frames(struct text *text, const struct judge_input *input);
