/*
 * Unicorn notes floating-point exceptions as it computes, but never moves them to MXCSR or the x87
 * status word, and it applies MXCSR's flush-to-zero to the x87 in place of SSE.
 */
#pragma once

#include "emulated/engine/engine.h"

enum {
    /** The flags, in MXCSR and the x87 status word; the masks, in the x87 control word. */
    FLOAT_EXCEPTIONS = 0x3f,
    FLOAT_INVALID = 0x1,
    FLOAT_ZERO_DIVIDE = 0x4,
    FLOAT_INEXACT = 0x20,
};

/** Call before the functions below, and before the control registers have their values. */
bool float_status_prepare(struct engine *engine, struct error *error);

/** Call before anything reads or replaces the flags in those two registers. */
void float_status_gather(struct engine *engine);

void float_status_set_mxcsr(struct engine *engine, uint32_t value);

/** An SSE instruction has these exceptions. It is refused if one of them would trap. */
void float_status_note_sse(struct engine *engine, uint64_t flags);

/**
 * Refuses the instruction that has just run if it would have trapped, which Unicorn never does.
 * While any exception is unmasked, the engine is made to complete every instruction.
 */
void float_status_refuse_trap(struct engine *engine);

/** The thread's `cpu_state`. */
struct float_state {
    bool had_divided_by_zero;
};

/* Around an x87 division. Unicorn sets the zero-divide flag for any dividend, even 0 or a NaN. */
void float_status_begin_division(struct engine *engine);
void float_status_end_division(struct engine *engine);
