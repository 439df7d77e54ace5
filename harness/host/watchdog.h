/* The last resort against a worker that neither returns nor calls back: time and memory. */
#pragma once

#include "support/deadline.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/** In memory that the worker shares. */
struct pulse {
    /** The worker changes it whenever it begins something new. */
    _Atomic uint64_t beat;
    /** What it may spend on that, in microseconds. */
    _Atomic uint64_t allowance;
    /** When it is killed, however lively. May be NULL. */
    const struct deadline *deadline;
};

static inline void pulse_allow(struct pulse *pulse, uint64_t microseconds)
{
    uint64_t beat = atomic_load_explicit(&pulse->beat, memory_order_relaxed);
    atomic_store_explicit(&pulse->beat, beat + 1, memory_order_release);
    atomic_store_explicit(&pulse->allowance, microseconds, memory_order_release);
}

/**
 * Waits for the worker to end and gives its status, or kills it and returns false. The processes
 * that it starts count as part of it. Only time on a CPU, or with all of them asleep, is charged,
 * so a busy machine does not make a worker look slow.
 */
bool watchdog_wait(pid_t worker, const struct pulse *pulse, int *status);

/** "passed the limit of time (...) or of memory (...)", for a worker with that allowance. */
struct complaint {
    char text[128];
};
struct complaint watchdog_complaint(uint64_t microseconds);
