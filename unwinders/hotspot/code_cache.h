/* Finding the blob, and the piece of the interpreter, that a pc is in. */
#pragma once

#include "hotspot/frame.h"

/** Fills `code`, `blob` and `codelet` from the frame's pc. */
void hs_find_code(struct hs_walk *walk, struct hs_frame *frame);
