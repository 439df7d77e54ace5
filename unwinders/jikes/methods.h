/* The reference's steps from one frame to the methods that run in it. */
#pragma once

#include "jikes/walker.h"

bool jikes_report_methods(const struct jikes_browser *browser, const struct jikes_frame *frame);
bool jikes_next_inlining(const struct jikes_browser *browser, const struct jikes_frame *frame,
                         struct jikes_inlining *inlining);
uint64_t jikes_local_address(const struct jikes_frame *frame,
                             const struct jikes_variable *variable);
