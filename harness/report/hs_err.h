/* The "Native frames" section of a HotSpot crash report, in HotSpot's own format. */
#pragma once

#include "harness/judge/judge.h"
#include "support/text.h"

/** Lists the hearing's answer or, if it has none, the true frames. Any "Java frames" follow. */
void hs_err_add_native_frames(struct text *text, const struct hearing *hearing);
