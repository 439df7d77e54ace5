/* Calls a guest function from the host, by entering it as a signal handler. */
#pragma once

#include "emulated/linux/signals.h"

struct function_call {
    /** The handler is the function. */
    struct signal_delivery signal;
    /** What the signal frame holds. */
    const struct registers *registers;
    uint8_t mode;
    /** If not 0, the function runs with it, whatever the frame holds. */
    uint64_t thread_pointer;
    /** The call ends with a jump here, where there must be no code: the trampoline, say. */
    uint64_t exit_address;
    uint64_t instruction_limit;
};

/**
 * For a process that nothing observes. It may be called again, however the last call ended.
 * If it does not reach its exit, the error and the engine's `pause` say why.
 */
bool process_call(struct process *process, const struct function_call *call, struct error *error);
/** Only delivers the signal. */
bool process_begin_call(struct process *process, const struct function_call *call,
                        struct error *error);

/** The registers must be up to date. */
static inline uint64_t engine_thread_pointer(const struct engine *engine)
{
    uint32_t number = engine->arch->thread_register;
    return number == NO_REGISTER ? engine->thread->registers.thread_pointer
                                 : engine_register(engine, number);
}

/** As process_run(). Says whether the run ended with a jump to an address that has no code. */
bool process_run_to(struct process *process, uint64_t address, struct error *error);
