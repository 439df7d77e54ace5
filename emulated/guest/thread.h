/* What each thread of a guest has to itself. Its words change only through the guest's journal. */
#pragma once

#include "emulated/arch/arch.h"

struct register_value {
    uint64_t low;
    uint64_t high;
};

struct registers {
    /** Indexed by DWARF number. */
    struct register_value value[REGISTER_LIMIT];
    uint64_t thread_pointer;
};

struct thread {
    /** As they stand before the current instruction. See thread_update_registers(). */
    struct registers registers;
    /** The architecture's own, such as register windows. */
    void *cpu_state;
    /** The current instruction. */
    struct site *site;

    /** Set while whatever runs the thread reads its registers only on demand, which is faster. */
    void (*read_registers)(void *context);
    void *context;
};

/** Call before using the registers of a thread that may be running in that way. */
static inline void thread_update_registers(struct thread *thread)
{
    if (thread->read_registers)
        thread->read_registers(thread->context);
}
