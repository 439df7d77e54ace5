/* The variant that also describes each frame's slots, in the words of HotSpot's frame::describe. */
#pragma once

#include <truestack.h>

struct truestack_unwinder hs_with_slots(void);
