/* Learns the true stack from the steps that it is told of, and hands it out in traces. */
#pragma once

#include "emulated/arch/signal_frame.h"
#include "emulated/truth/hindsight.h"
#include "emulated/truth/live_runtime.h"
#include "emulated/truth/trace.h"

enum {
    /** Steps in a full trace. */
    TRACE_LENGTH = 65536
};

enum choice {
    CHOICE_SKIP,
    CHOICE_STOP,
    /** Skip this and all that follow: the rest of the run is of no interest. */
    CHOICE_ENOUGH,
};

/** An instruction that is about to run. */
struct moment {
    const struct site *site;
    /* These two are NULL for a stored core. */
    const struct thread_identity *thread;
    struct chain *chain;
    /** How many injected signals are being handled. */
    uint32_t signal_depth;
    /** It was offered before and has since faulted. */
    bool is_fault;
    /** With `is_fault`: it was chosen then. */
    bool is_stop_already;
};

/** A run of more than one trace forks, and what `choose` does in the child is lost. */
struct trace_consumer {
    /** Says whether to walk before this instruction. */
    enum choice (*choose)(void *context, const struct moment *moment);
    /** Receives each trace that has stops, in order. It is valid only during the call. */
    void (*consume)(void *context, struct trace *trace);
    void *context;
    /** The truth does not depend on it. */
    size_t trace_length;
};

struct recorder {
    /** A transfer in whose delay slot the current instruction is, or NULL. */
    const struct site *delayed;
    /** The run came to a proper end that was not an exit. */
    bool is_over;
    /** The handler of an injected signal has just returned. Whoever injects them clears it. */
    bool is_resuming;
    /** Set it to have live runtimes followed. */
    const struct runtime_host *host;

    /* Private. */
    struct trace_consumer consumer;
    struct error *error;
    struct chain chain;
    struct hindsight hindsight;
    /** Both are NULL until one of the modules that have been seen is a runtime. */
    const struct live_runtime *runtime;
    void *follower;
    uint64_t seen_map;
    VECTOR(struct step) steps;
    size_t stop_count;
    uint64_t delivered;
    const struct site *previous;
    /** Before the last instruction that loads an sp. */
    uint64_t previous_sp;
    /** The steps from here on are of no interest. */
    bool has_had_enough;
    /** The guest runs away, or the first pass was lost, so no step is handed out. */
    bool is_refused;
};

void recorder_init(struct recorder *recorder, struct guest *guest, struct trace_consumer consumer,
                   struct error *error);
void recorder_deinit(struct recorder *recorder);

/** In it, nothing is handed out. */
static inline bool recorder_is_in_first_pass(const struct recorder *recorder)
{
    return recorder->chain.log.file != NULL;
}

/**
 * If not, they may be read on demand, and where callees save registers is not noted. That would
 * cost a live runtime most of its speed, and its own code preserves none.
 */
static inline bool recorder_needs_every_register(const struct recorder *recorder)
{
    return !recorder_is_in_first_pass(recorder) && !recorder->follower;
}

struct moment recorder_moment(struct recorder *recorder);

/* What the thread does. Those that return false end the run: it has failed, is over, or is enough.
 */

/** It has come to its current instruction, at which a signal may yet interrupt it. */
bool recorder_arrive(struct recorder *recorder);
/** That instruction begins. */
bool recorder_step(struct recorder *recorder);
/** It has faulted, and `npc` would have followed. */
struct moment recorder_fault(struct recorder *recorder, uint64_t npc);

/** A signal `is_injected` if the guest did not bring it about. If for a fault, it ends the run. */
bool recorder_signal_entered(struct recorder *recorder, const struct signal_frame *signal,
                             const struct registers *interrupted, uint64_t handler,
                             bool is_injected);
bool recorder_signal_left(struct recorder *recorder, const struct signal_frame *signal);

/** It has come to its current instruction, but something else may run first. */
bool recorder_pause(struct recorder *recorder);
void recorder_thread_started(struct recorder *recorder);
/** Call just before the guest's thread changes, after a system call or recorder_pause(). */
void recorder_switch_thread(struct recorder *recorder, uint32_t next, bool has_old_ended);

/** The innermost frame of the thread with that number, or NULL. */
const struct true_frame *recorder_top_of(const struct recorder *recorder, uint32_t number);

enum run_end {
    RUN_EXITED,
    RUN_STOPPED,
    /** It passed the limit of instructions, or overflowed its stack. */
    RUN_RAN_AWAY,
};

/**
 * Gives the last trace, which has no stops if the guest ran away before `choose` had had enough.
 * Returns false if the run was cut short. In the first pass it does not return.
 */
bool recorder_finish(struct recorder *recorder, enum run_end end, struct trace *last);
