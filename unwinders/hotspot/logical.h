/* Reporting what runs in a frame: its methods, their bytecode indexes, and their locals. */
#pragma once

#include "hotspot/frame.h"

/** The truestack_kind of the frame. */
uint32_t hs_kind_of(const struct hs_frame *frame);

/** Adds to the frame that was reported last. */
void hs_report_methods(struct hs_walk *walk, const struct hs_frame *frame);
