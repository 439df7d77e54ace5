/* The thread that is running. Its words change only through the guest's journal, at a switch too.
 */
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

enum {
    /** Of the name that Linux keeps. */
    THREAD_NAME_SIZE = 16
};

/** It never changes: a thread that is renamed gets another. */
struct thread_identity {
    /** From 1, in the order in which they start. */
    uint32_t number;
    /** As gettid() gives it. */
    uint32_t id;
    /** NULL until it is given one. */
    const char *name;
};

/** For messages: "2", or "2 (worker)". */
struct thread_label {
    char text[64];
};
struct thread_label thread_label(const struct thread_identity *identity);

struct thread {
    const struct thread_identity *identity;
    /** As they stand before the current instruction. See thread_update_registers(). */
    struct registers registers;
    /** The architecture's own, such as register windows. */
    void *cpu_state;
    /** The current instruction. */
    struct site *site;
    /** The last one that it began failed its condition, and did nothing. Not in the journal. */
    bool has_skipped;

    /** Set while whatever runs the thread reads its registers only on demand, which is faster. */
    void (*read_registers)(void *context, uint64_t wanted);
    void *context;
};

/** In a mask of the scalar registers' DWARF numbers, this stands for all the vector registers. */
#define VECTOR_REGISTERS (UINT64_C(1) << 63)
#define ALL_REGISTERS UINT64_MAX

static inline uint64_t register_mask_of(const struct arch *arch, uint32_t number)
{
    if (number == NO_REGISTER)
        return 0;
    return number < 63 && !arch->registers[number].is_vector ? UINT64_C(1) << number
                                                             : VECTOR_REGISTERS;
}

/** Call before using these registers of a thread that may be running in that way. */
static inline void thread_update_registers(struct thread *thread, uint64_t wanted)
{
    if (thread->read_registers)
        thread->read_registers(thread->context, wanted);
}
