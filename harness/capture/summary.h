/* What an imported scenario holds, for someone who must decide whether to publish it. */
#pragma once

#include "harness/scenario/capture.h"
#include "support/text.h"

/** Adds the expected frames, with who vouches for each. */
void list_expected_frames(struct text *text, const struct capture *capture);

/** Adds the registers and the bytes, by mapping or range by range, and any text among them. */
void list_kept(struct text *text, const struct capture *capture, bool lists_each_range);
