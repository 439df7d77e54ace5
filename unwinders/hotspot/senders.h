/*
 * Steps out of generated code on x86_64 and AArch64. The VM's tables describe a frame only where
 * it is whole, so from anywhere else this looks ahead to such a place, or to the frame's end.
 */
#pragma once

#include "hotspot/frame.h"

/* These serve as their namesakes in struct hs_arch. */
void hs_leave_generated(struct hs_walk *walk, const struct hs_frame *frame,
                        struct unwind_frame *caller);
struct hs_activation hs_read_activation(struct hs_walk *walk, const struct hs_frame *frame);
