/* Releasing a Windows x64 frame and leaving, in each form that an unwinder must know. */
#pragma once

#include "emulated/synth/frames.h"

/** A member of arch_frames. */
void win64_epilogue(struct code *code, const struct frame *frame);

/** After the prolog: on the first pass, an epilog that jumps to the function's own first byte. */
void win64_restart_once(struct code *code, const struct frame *frame);
