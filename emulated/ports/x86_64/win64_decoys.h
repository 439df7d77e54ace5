/* Code for a function's body that looks like the start or the end of an epilog, and is neither. */
#pragma once

#include "emulated/synth/frames.h"

/** Adds those that the frame's dialect asks for. It changes rax, r10 and r11. */
void win64_add_decoys(struct code *code, const struct frame *frame);
