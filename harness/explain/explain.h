/* One failing stop, explained on one screen. */
#pragma once

#include "harness/judge/diagnose.h"
#include "support/text.h"

void explain(struct text *text, const struct judge_input *input, const struct cause *cause);
