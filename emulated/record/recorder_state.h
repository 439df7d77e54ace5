/* What recorder.c and interruptions.c share. */
#pragma once

#include "emulated/record/hindsight.h"
#include "emulated/record/recorder.h"

struct recorder {
    /** First, so that kept_trace_destroy() can get from it to the recorder. */
    struct trace kept;
    const struct recording *recording;
    struct process process;
    struct chain chain;
    VECTOR(struct step) steps;
    size_t stop_count;
    uint64_t delivered;
    struct hindsight hindsight;
    /** The steps from here on are of no interest. */
    bool has_had_enough;
    /** The guest runs away, or the first pass was lost, so no step is handed out. */
    bool is_refused;
    bool failed;
    /** The run came to a proper end that was not an exit. */
    bool is_over;
    struct error *error;

    const struct site *previous;
    /** Before the last instruction that loads an sp. */
    uint64_t previous_sp;
    /** A transfer whose delay slot was the previous instruction. */
    const struct site *delayed;

    /** The recording's own signal, while `is_landing`. */
    struct signal_delivery signal;
    bool is_landing;
    /** A handler has just returned to this instruction, so no signal lands on it again. */
    bool is_resuming;
};

static inline struct moment present_moment(struct recorder *recorder)
{
    const struct true_frame *top = recorder->chain.top;
    return (struct moment){.site = recorder->process.machine.site,
                           .chain = &recorder->chain,
                           .signal_depth = top ? top->signal_depth : 0};
}

static inline bool is_chosen(struct recorder *recorder, const struct moment *moment)
{
    const struct recording *recording = recorder->recording;
    if (recorder->has_had_enough)
        return false;
    enum choice choice = recording->choose(recording->context, moment);
    recorder->has_had_enough = choice == CHOICE_ENOUGH;
    return choice == CHOICE_STOP;
}

/** Asks the recording whether one of its signals lands here. */
bool signal_lands(struct recorder *recorder, const struct moment *moment);

/** Runs the process to its end, delivering the signals that land and those that faults raise. */
enum process_end run_through_signals(struct recorder *recorder);
