/* One failing stop, explained on one screen. */
#pragma once

#include "harness/judge/diagnose.h"
#include "support/text.h"

/** The best address to call S: the sp of the frame that the wrong step should have found. */
uint64_t explanation_anchor(const struct judge_input *input, const struct cause *cause);

/** `anchor` is S, which must be one address in all that is shown with this. */
void explain(struct text *text, const struct judge_input *input, const struct cause *cause,
             uint64_t anchor);
