/* Building a Windows x64 frame, in the forms that unwind codes can describe. */
#pragma once

#include "emulated/synth/frames.h"

/** A member of arch_frames. */
void win64_prologue(struct code *code, const struct frame *frame);

/** Lowers rsp in a prolog, after a probe if that is by a page or more. */
void win64_allocate_stack(struct code *code, uint32_t size);
