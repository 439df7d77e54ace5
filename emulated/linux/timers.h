/* Timers that send signals: those of setitimer(), and those of timer_create(). */
#pragma once

#include "emulated/linux/clock.h"
#include "emulated/linux/pending_signals.h"

struct timer {
    bool exists;
    enum clock clock;
    /** With CLOCK_OF_THREAD: whose. */
    uint32_t clock_thread;
    /** On that clock. 0 if it is not armed. */
    uint64_t expiry;
    uint64_t interval;
    /** Its number is 0 if it sends none. */
    struct signal_info signal;
    /** The id of the thread that gets it, or 0 for the process. */
    uint32_t target;
};

/** Sends the signals of those that have expired. */
void timers_fire(struct process *process);

/**
 * Until the next expiry that matters, while the guest runs or else while it sleeps.
 * NO_TIMEOUT if there is none.
 */
uint64_t timers_delay(const struct process *process, bool is_running);
