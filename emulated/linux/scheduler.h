/* Which thread runs. They take turns on one CPU, in an order that depends only on the seed. */
#pragma once

#include "emulated/linux/task.h"

enum {
    /** At one time. */
    THREAD_LIMIT = 1024
};

struct process;

struct scheduler {
    /** Each goes to the end when it stops running, so the first has waited longest. */
    VECTOR(struct task *) tasks;
    /** 0 for equal slices in turn. */
    uint64_t random_state;
    /** The count of instructions at which the running thread's slice ends. */
    uint64_t slice_end;
    /** The process's CPU time when that slice began. */
    uint64_t slice_began;
};

/** Makes the guest's thread the first. */
void scheduler_init(struct process *process, uint64_t seed);
void scheduler_deinit(struct scheduler *scheduler);

/** A thread with a copy of the running one's CPU, mask and name. */
struct task *scheduler_add_task(struct process *process);
/** NULL if no living thread has the id. */
struct task *scheduler_find_task(const struct process *process, uint32_t id);
void scheduler_rename(struct process *process, struct task *task, const char *name);

/** Tells the engine when it must next pause, for another thread or for a timer. */
void scheduler_plan_pause(struct process *process);

/** Makes the next thread the running one. The clock moves on if all wait. Fails at a deadlock. */
bool scheduler_switch(struct process *process, struct error *error);

/**
 * For a system call that cannot finish yet, which returns what this returns. After CALL_WAITS it is
 * performed again, and its first deadline stands. Otherwise it has timed out or is interrupted.
 */
uint64_t task_wait(struct process *process, struct wait wait);

/** The same, until wake_descriptor_waiters() or for so many nanoseconds. */
uint64_t wait_for_descriptors(struct process *process, uint64_t timeout, bool restarts);
void wake_descriptor_waiters(struct process *process);
