/* Learns the true stack from the steps that it is told of, and hands it out in traces. */
#pragma once

#include "emulated/arch/signal_frame.h"
#include "emulated/truth/classify.h"
#include "emulated/truth/hindsight.h"
#include "emulated/truth/live_runtime.h"
#include "emulated/truth/saves.h"
#include "emulated/truth/trace.h"

enum {
    /** Steps in a full trace. */
    TRACE_LENGTH = 65536
};

enum choice {
    CHOICE_SKIP,
    /**
     * Skip this site for as long as the moment's `phase` is what it is now. The consumer is still
     * asked at the first step of a trace, and after any other choice, system call, signal or
     * switch.
     */
    CHOICE_IGNORE,
    CHOICE_STOP,
    /** Skip this and all that follow: the rest of the run is of no interest. */
    CHOICE_ENOUGH,
};

/** An instruction that is about to run. */
struct moment {
    const struct site *site;
    /* These three are NULL for a stored core. */
    const struct thread_identity *thread;
    struct chain *chain;
    /** The consumer's to set, to anything but 0. See CHOICE_IGNORE. */
    uint64_t *phase;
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
    uint64_t phase;
    /** The consumer must be asked about the next step, even if it has ignored its site. */
    bool must_ask;
    /** As at the last step. Where saves are not noted, nothing is unsaved. */
    struct unsaved unsaved;
    /** With more changes to memory, a step may have saved the return address, or filled a trace. */
    size_t memory_changes;
    /** Nothing is left to do for that step, unless it jumps or has saved the return address. */
    bool is_at_ease;
    /** The steps from here on are of no interest. */
    bool has_had_enough;
    /** The guest runs away, or the first pass was lost, so no step is handed out. */
    bool is_refused;
};

void recorder_init(struct recorder *recorder, struct guest *guest, struct trace_consumer consumer,
                   struct error *error);
void recorder_deinit(struct recorder *recorder);

/** Whether it notes where callees save registers. A live runtime's own code preserves none. */
static inline bool recorder_notes_saves(const struct recorder *recorder)
{
    return !chain_is_in_first_pass(&recorder->chain) && !recorder->follower;
}

struct moment recorder_moment(struct recorder *recorder);

/* What the thread does. Those that return false end the run: it has failed, is over, or is enough.
 */

/** It has come to its current instruction, at which a signal may yet interrupt it. */
bool recorder_arrive(struct recorder *recorder);
/** That instruction begins. */
bool recorder_step(struct recorder *recorder);

static inline void recorder_add_step(struct recorder *recorder, const struct site *site,
                                     const struct journal *journal)
{
    recorder->steps.items[recorder->steps.count++] = (struct step){
        .site = site,
        .npc = site->pc + site->instruction.size,
        .visit = site->visits,
        .position = (uint32_t)journal->changes.count,
    };
    recorder->previous = site;
}

static inline bool stays_in_generated_code(const struct site *from, const struct site *to)
{
    return to->function && to->function == from->function &&
           from->instruction.transfer <= TRANSFER_BRANCH;
}

/**
 * Does the work of those two, and returns true, where that is only to count a step. Most of a run
 * with few stops is like that.
 */
static inline bool recorder_pass_over(struct recorder *recorder, const struct site *site)
{
    const struct instruction *instruction = &site->instruction;
    const struct site *previous = recorder->previous;
    const struct journal *journal = &recorder->chain.guest->journal;
    if (site->ignored_in != recorder->phase || !recorder->is_at_ease || !previous ||
        recorder->steps.count == recorder->steps.capacity ||
        recorder->steps.count == recorder->consumer.trace_length ||
        journal->memory_changes > recorder->memory_changes || site->module != previous->module ||
        instruction->loads_sp || instruction->has_delay_slot || instruction->is_syscall ||
        may_save_registers(recorder->unsaved, instruction) ||
        (recorder->follower && !site->module && !stays_in_generated_code(previous, site)) ||
        (previous->instruction.transfer && !is_plainly_local(&recorder->chain, previous)))
        return false;
    recorder_add_step(recorder, site, journal);
    recorder->chain.step++;
    return true;
}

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
