/* Signals: delivering one, returning from it, and the system calls that set them up. */
#pragma once

#include "emulated/linux/process.h"

enum {
    GUEST_SIGILL = 4,
    GUEST_SIGABRT = 6,
    GUEST_SIGFPE = 8,
    GUEST_SIGSEGV = 11,
    GUEST_SIGPROF = 27,
};

struct signal_delivery {
    uint64_t number;
    uint64_t handler;
    /** 0 for the kernel's own, which has no table. */
    uint64_t trampoline;
    /** The stack to run the handler on, unless it is on it already. Empty for the same stack. */
    struct extra_stack stack;
    /** Where the interrupted code goes on. */
    uint64_t pc;
    uint64_t npc;
};

/** The machine must be paused, with its registers up to date. Fails if the frame has no room. */
bool signal_deliver(struct process *process, const struct signal_delivery *delivery,
                    struct error *error);

/** Performs rt_sigreturn. */
bool signal_return(struct process *process, struct error *error);

/** True if the guest has a handler for the signal, and is not blocking it. */
bool signal_is_handled(const struct process *process, uint64_t number);

bool signal_is_ignored(const struct process *process, uint64_t number);

/** Delivers a signal to the guest's own handler. */
bool signal_raise(struct process *process, uint64_t number, uint64_t pc, uint64_t npc,
                  struct error *error);

/** The signal that Linux sends for the machine's fault. */
uint64_t signal_for_fault(const struct machine *machine);

/** True if the machine is paused at a fault for which the guest has a handler. */
bool signal_takes_fault(const struct process *process);

/* These take a system call's arguments and return its result. */
uint64_t signal_set_action(struct process *process, const uint64_t *args);
uint64_t signal_set_mask(struct process *process, const uint64_t *args);
uint64_t signal_set_stack(struct process *process, const uint64_t *args);
