/* A Linux process, whose system calls never reach the host. */
#pragma once

#include "emulated/linux/files/descriptors.h"
#include "emulated/linux/files/file_system.h"
#include "emulated/linux/scheduler.h"
#include "emulated/linux/shared_mappings.h"
#include "emulated/linux/timers.h"

enum {
    SIGNAL_COUNT = 64,
    RESOURCE_COUNT = 16,
    GUEST_PID = 1000,
    /** And its group's id. */
    GUEST_UID = 1000,
    TICKS_PER_SECOND = 100,
};

struct resource_limit {
    bool is_set;
    uint64_t soft;
    uint64_t hard;
};

struct signal_frame;

struct signal_action {
    uint64_t handler;
    uint64_t flags;
    uint64_t trampoline;
    uint64_t mask;
};

/**
 * Told of signals and threads, with the engine's observer as the context and its registers already
 * changed. Returning false halts the run. Each may be NULL.
 */
struct process_watcher {
    bool (*entered)(void *observer, const struct signal_frame *frame,
                    const struct registers *interrupted, uint64_t handler);
    bool (*left)(void *observer, const struct signal_frame *frame);
    /** The thread pauses before its current instruction, for a signal or for another thread. */
    bool (*paused)(void *observer);
    /** The running thread has started one, which has the next number. */
    void (*thread_started)(void *observer);
    /** Called while the old thread is still the guest's. */
    void (*switching)(void *observer, const struct thread_identity *next, bool has_old_ended);
    /** The thread's innermost call from the program's own code, or 0. */
    uint64_t (*caller_in_program)(void *observer, const struct thread_identity *thread);
};

struct process {
    struct guest guest;
    struct engine engine;
    /** The guest's, which gains the modules that it maps. */
    struct image *image;
    uint64_t heap_start;
    uint64_t heap_break;
    uint64_t heap_end;
    VECTOR(struct shared_mapping) shared_mappings;
    struct scheduler scheduler;
    /** The one that is running. */
    struct task *task;
    struct clocks clocks;
    VECTOR(struct timer) timers;
    /** With the status that the launch expects. */
    bool has_exited;
    struct resource_limit limits[RESOURCE_COUNT];
    uint64_t random_state;
    /** Signal N is element N - 1. */
    struct signal_action actions[SIGNAL_COUNT];
    /** Those that every thread was blocking when they were sent. */
    struct pending_signals pending;
    struct process_watcher watcher;
    /** Why the call that gave ENDS_THE_RUN did so. */
    struct error refusal;
    struct launch launch;
    struct file_system files;
    struct descriptors descriptors;
};

/** How a run ended. All but the first two come with an error. */
enum process_end {
    PROCESS_EXITED,
    /** The engine's observer asked. */
    PROCESS_HALTED,
    PROCESS_FAILED,
    /** It passed the limit of instructions, overflowed its stack or could not be loaded. */
    PROCESS_RAN_AWAY,
};

/**
 * Loads the image as execve() would. `launch` may be NULL, for a zero one.
 * `process` must not move afterwards. Deinit it either way.
 */
bool process_init(struct process *process, struct image *image, const struct launch *launch,
                  struct error *error);
void process_deinit(struct process *process);

/** After a fault or a halt, a signal can be delivered and the run continued. */
enum process_end process_run(struct process *process, struct error *error);
