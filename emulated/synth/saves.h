/* From a function's `saves` to one architecture's registers. */
#pragma once

#include "emulated/synth/frames.h"

/** Checks that some architecture can save each register named, and that none is named twice. */
bool saves_check(const struct function *function, bool is_win64, struct error *error);

/** Fills `frame->saves`. A name from another architecture is ERROR_UNSUPPORTED. */
bool saves_choose(struct frame *frame, const struct arch *arch, struct error *error);
