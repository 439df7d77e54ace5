/* The parts of the CPU that no unwinder reads: its control and floating-point state. */
#pragma once

#include "emulated/engine/engine.h"

enum {
    USER_CODE_SEGMENT = 0x33,
    FXSAVE_SIZE = 512,
    FXSAVE_CONTROL = 0,
    FXSAVE_MXCSR = 24,
    FXSAVE_XMM0 = 160,
    XMM_COUNT = 16,
};

/** Makes a newly opened CPU what a Linux process starts with. */
bool x86_64_prepare(struct engine *engine, struct error *error);

/** Unicorn takes a second trap for a double fault, as no handler of its own ended the first. */
void x86_64_forget_trap(struct engine *engine);

/** Empties the x87 stack, and gives both control words their defaults. */
void x86_64_reset_fpu(struct engine *engine);

/* As the instructions of these names do. The area must start as zeros. */
void x86_64_fxsave(struct engine *engine, uint8_t area[FXSAVE_SIZE]);
void x86_64_fxrstor(struct engine *engine, const uint8_t area[FXSAVE_SIZE]);
