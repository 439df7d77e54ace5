/* The CPU that an x86_64 guest is told of. */
#pragma once

/** Leaf 1's edx: FPU, TSC, CX8, CMOV, CLFLUSH, MMX, FXSR, SSE, SSE2. */
#define X86_64_BASIC_FEATURES 0x07888111

#include "emulated/engine/engine.h"

/** Sets the registers as `cpuid` does. */
void x86_64_answer_cpuid(struct engine *engine);
