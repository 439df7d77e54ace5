/* Signals: delivering one, and returning from it. */
#pragma once

#include "emulated/linux/process.h"

enum {
    GUEST_SIGABRT = 6,
    GUEST_SIGKILL = 9,
    GUEST_SIGPROF = 27,
};

/* The flags of a `stack_t`. */
#define STACK_IN_USE 1U
#define STACK_DISABLED 2U
#define STACK_DISARMS (1U << 31)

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
    /** What the sender said, or NULL. */
    const struct signal_info *info;
};

/** The engine must be paused, with its registers up to date. Fails if the frame has no room. */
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

/** The signal that Linux sends for the engine's fault. */
uint64_t signal_for_fault(const struct engine *engine);

bool signal_has_handlers(const struct process *process);

/** True if the engine is paused at a fault for which the guest has a handler. */
bool signal_takes_fault(const struct process *process);

/** Delivers one that was pending, where the last system call goes on. */
bool signal_raise_pending(struct process *process, const struct signal_info *info,
                          struct error *error);

/** True if a pending signal would end a wait under `mask`, which is then put in force for it. */
bool signal_ends_wait(struct process *process, uint64_t mask);

/** The set without SIGKILL and SIGSTOP. */
uint64_t blockable(const struct arch *arch, uint64_t set);

bool is_on_stack(const struct engine *engine, const struct extra_stack *stack);
