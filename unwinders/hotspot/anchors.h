/* Crossing native code as the VM itself does, by the anchors that Java code leaves. */
#pragma once

#include "hotspot/frame.h"

/** As hs_leave(), but the caller of an entry frame is the next Java frame. */
enum truestack_ending hs_leave_by_anchors(struct hs_walk *walk, const struct hs_frame *frame,
                                          struct unwind_frame *caller);
