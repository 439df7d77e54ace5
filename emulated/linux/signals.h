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
    /** The handler lacks SA_SIGINFO, and its trampoline knows that. */
    bool is_plain;
};

/** The engine must be paused, with its registers up to date. Fails if the frame has no room. */
bool signal_deliver(struct process *process, const struct signal_delivery *delivery,
                    struct error *error);

/** Performs rt_sigreturn, or for a plain frame sigreturn. */
bool signal_return(struct process *process, bool is_plain, struct error *error);

/** True if the guest has a handler for the signal, and is not blocking it. */
bool signal_is_handled(const struct process *process, uint64_t number);

bool signal_is_ignored(const struct process *process, uint64_t number);

/** Delivers a signal to the guest's own handler. */
bool signal_raise(struct process *process, uint64_t number, uint64_t pc, uint64_t npc,
                  struct error *error);

/** The signal that Linux sends for the engine's fault. */
uint64_t signal_for_fault(const struct engine *engine);

bool signal_handles_faults(const struct process *process);

/** True if the engine is paused at a fault for which the guest has a handler. */
bool signal_takes_fault(const struct process *process);

/** Delivers one that was pending, where the running thread was to go on. */
bool signal_raise_pending(struct process *process, const struct signal_info *info,
                          struct error *error);

/* signal_routing.c: which thread gets a signal, and when. */

/** Both return false if the queue is full. `first` is asked before the others, and may be NULL. */
bool signal_send_to_task(struct process *process, struct task *task, struct signal_info info);
bool signal_send_to_process(struct process *process, struct task *first, struct signal_info info);
/** As the kernel sends SIGPIPE. */
void signal_send_to_self(struct process *process, uint32_t number);

uint64_t signals_pending_for(const struct process *process, const struct task *task);
/** Removes the first in the set that the running thread could get. */
bool signal_take(struct process *process, uint64_t set, struct signal_info *info);
/** Removes them for every thread. */
void signals_discard(struct process *process, uint64_t set);

bool signal_would_wake(const struct process *process, const struct task *task, uint32_t number);
bool signal_interrupts_wait(struct process *process);
/** True if the handler of the next signal has SA_RESTART. */
bool signal_restarts_call(const struct process *process);

/** Puts `mask` in force until the system call returns, or a handler that interrupts it does. */
void signal_replace_mask(struct process *process, uint64_t mask);

/** The set without SIGKILL and SIGSTOP. */
uint64_t blockable(const struct arch *arch, uint64_t set);

bool is_on_stack(const struct engine *engine, const struct extra_stack *stack);
