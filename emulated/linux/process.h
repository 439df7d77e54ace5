/* A Linux process with one thread, whose system calls never reach the host. */
#pragma once

#include "emulated/engine/engine.h"
#include "emulated/linux/pending_signals.h"

enum {
    LAST_WORDS_SIZE = 160,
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

/** What the guest has set up for itself. Signal N is bit, or element, N - 1. */
struct signal_state {
    struct signal_action actions[SIGNAL_COUNT];
    uint64_t blocked;
    /** While a call such as sigsuspend() has replaced `blocked`, what a handler will put back. */
    uint64_t saved_mask;
    bool has_saved_mask;
    struct pending_signals pending;
    struct extra_stack stack;
    /** SS_AUTODISARM: the stack is forgotten while a handler runs. */
    bool stack_disarms;
    /** Where the last system call goes on. */
    uint64_t resume_pc;
    uint64_t resume_npc;
};

/**
 * Told of signals and threads, with the engine's observer as the context and its registers already
 * changed. Returning false halts the run. Each may be NULL.
 */
struct process_watcher {
    bool (*entered)(void *observer, const struct signal_frame *frame,
                    const struct registers *interrupted, uint64_t handler);
    bool (*left)(void *observer, const struct signal_frame *frame);
    bool (*thread_started)(void *observer);
};

struct process {
    struct guest guest;
    struct engine engine;
    uint64_t heap_start;
    uint64_t heap_break;
    uint64_t heap_end;
    uint64_t next_mapping;
    uint64_t nanoseconds_slept;
    /** Bit N is descriptor N. */
    unsigned closed_streams;
    /** With status 0. */
    bool has_exited;
    struct resource_limit limits[RESOURCE_COUNT];
    uint64_t random_state;
    struct signal_state signals;
    struct process_watcher watcher;
    /** The end of what it wrote to standard error, to explain an abort. */
    char last_words[LAST_WORDS_SIZE + 1];
};

/** How a run ended. All but the first two come with an error. */
enum process_end {
    PROCESS_EXITED,
    /** The engine's observer asked. */
    PROCESS_HALTED,
    PROCESS_FAILED,
    /** It passed the limit of instructions, or overflowed its stack. */
    PROCESS_RAN_AWAY,
};

/**
 * Loads the image as execve() would. `args` follow the program's name, and end in NULL.
 * `process` must not move afterwards. Deinit it either way.
 */
bool process_init(struct process *process, const struct image *image, const char *const *args,
                  struct error *error);
void process_deinit(struct process *process);

/** Gives the thread pointer the image's value, if it has one. */
void process_set_thread_pointer(struct process *process);

/** After a fault or a halt, a signal can be delivered and the run continued. */
enum process_end process_run(struct process *process, struct error *error);
