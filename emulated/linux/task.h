/* What the kernel knows of one thread. */
#pragma once

#include "emulated/engine/saved_cpu.h"
#include "emulated/linux/pending_signals.h"

/** For a timeout or a deadline. */
#define NO_TIMEOUT UINT64_MAX

/** Signal N is bit N - 1. */
struct signal_state {
    uint64_t blocked;
    /** While a call such as sigsuspend() has replaced `blocked`, what will be put back. */
    uint64_t saved_mask;
    bool has_saved_mask;
    struct pending_signals pending;
    struct extra_stack stack;
    /** SS_AUTODISARM: the stack is forgotten while a handler runs. */
    bool stack_disarms;
};

/** What ends a sleep in a system call, besides a signal. */
struct wait {
    /** On the monotonic clock. */
    uint64_t deadline;
    /** A wake-up at this address, if it shares one of the bits. */
    uint64_t futex;
    uint32_t futex_bits;
    /** These signals, though they are blocked. */
    uint64_t signals;
    bool is_for_descriptors;
    /** A handler with SA_RESTART does not make the call fail. */
    bool restarts;
};

enum task_state {
    TASK_RUNNABLE,
    /** It has given up the rest of its slice. */
    TASK_YIELDING,
    TASK_WAITING,
    TASK_ENDED,
};

struct task {
    const struct thread_identity *identity;
    enum task_state state;
    /** Its system call has yet to return, and is performed again when it next runs. */
    bool is_in_call;
    /** That call is its parent's clone(). */
    bool is_new;
    struct wait wait;
    const char *call_name;
    /** Where it goes on after a system call or a pause, unless it `is_in_call`. */
    uint64_t resume_pc;
    uint64_t resume_npc;
    struct signal_state signals;
    /** Where its id is cleared when it ends, or 0. */
    uint64_t id_address;
    /** The head of its list of the robust mutexes that it holds, or 0. */
    uint64_t robust_list;
    /** As prctl() gives it. Unlike the identity's name, it is inherited. */
    char command[THREAD_NAME_SIZE];
    /** Its CPU time before its present slice. */
    uint64_t nanoseconds_run;
    struct saved_cpu cpu;
};
