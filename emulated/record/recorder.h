/* Runs an image and hands out what happened, in traces of bounded size. */
#pragma once

#include "emulated/linux/signals.h"
#include "emulated/record/trace.h"

enum {
    /** Steps in a full trace. */
    TRACE_LENGTH = 65536,
    DEFAULT_INSTRUCTION_LIMIT = 200000000,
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
    /** NULL for a stored core. */
    struct chain *chain;
    /** How many of the recording's own signals are being handled. */
    uint32_t signal_depth;
    /** It was offered before and has since faulted. */
    bool is_fault;
    /** With `is_fault`: it was chosen then. */
    bool is_stop_already;
};

struct recording {
    const struct image *image;
    struct view_options view;
    /** Ends in NULL. May be NULL. */
    const char *const *args;
    uint64_t instruction_limit;
    /** 0 for TRACE_LENGTH. The truth does not depend on it. */
    size_t trace_length;
    /** A fault that nothing handles is the expected end of the run. */
    bool may_fault;

    /** Says whether to walk before this instruction. */
    enum choice (*choose)(void *context, const struct moment *moment);
    /**
     * To have a signal land here, fills in its handler, trampoline and stack, and returns true.
     * After a fault, the run ends when the handler returns. May be NULL.
     */
    bool (*interrupt)(void *context, const struct moment *moment, struct signal_delivery *signal);
    /** Receives each trace that has stops, in order. It is valid only during the call. */
    void (*consume)(void *context, struct trace *trace);
    void *context;
    /** If set, the last trace is not consumed but put here, to live until kept_trace_destroy(). */
    struct trace **kept;
};

/**
 * If it fails, the steps up to the failure have still been handed out. But a guest that passes the
 * limit of instructions or of its stack, before `choose` has had enough, gets none. A run of more
 * than one trace forks, and what `choose` and `interrupt` do in the child is lost.
 */
bool record(const struct recording *recording, struct error *error);

/** `trace` may be NULL. Its image must still exist. */
void kept_trace_destroy(struct trace *trace);
