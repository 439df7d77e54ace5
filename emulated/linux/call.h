/* Calls a guest function from the host, by entering it as a signal handler. */
#pragma once

#include "emulated/linux/signals.h"

struct function_call {
    /** The handler is the function. The trampoline must be an address that cannot be executed. */
    struct signal_delivery signal;
    /** What the signal frame holds. */
    const struct registers *registers;
    /** The third is the signal's context. */
    uint64_t arguments[2];
    uint64_t instruction_limit;
};

/**
 * For a process that nothing observes. It may be called again, however the last call ended.
 * If the function does not return, the error and the engine's `pause` say why.
 */
bool process_call(struct process *process, const struct function_call *call, uint64_t *result,
                  struct error *error);
