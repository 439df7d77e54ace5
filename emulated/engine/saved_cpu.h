/* The CPU of a thread that is not running. */
#pragma once

#include "emulated/engine/engine.h"

/** Zero is valid, and holds nothing. */
struct saved_cpu {
    struct thread thread;
    struct uc_context *context;
    /** The port's `cpu_state`, and then what it adds to the context. */
    uint8_t *state;
};

/* The engine must be paused. */
void cpu_save(struct engine *engine, struct saved_cpu *cpu);
/** Makes it the guest's running thread, through the journal. */
void cpu_restore(struct engine *engine, const struct saved_cpu *cpu);

void saved_cpu_deinit(struct saved_cpu *cpu);
