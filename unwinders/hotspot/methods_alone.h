/* The variant that answers as a profiler does: Java methods and their bcis, with no frames. */
#pragma once

#include <truestack.h>

struct truestack_unwinder hs_methods_alone(void);
