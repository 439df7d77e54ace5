/* Runs an image once and hands out what happened, in traces of bounded size. */
#pragma once

#include "emulated/record/trace.h"

enum {
    /** Steps in a full trace. */
    TRACE_LENGTH = 65536,
    /** How far the recorder is ahead of the end of a trace, which bounds its hindsight. */
    LOOKAHEAD = 16384,
    DEFAULT_INSTRUCTION_LIMIT = 200000000,
};

enum choice {
    CHOICE_SKIP,
    CHOICE_STOP,
    /** Skip this and all that follow: the rest of the run is of no interest. */
    CHOICE_ENOUGH,
};

struct recording {
    const struct image *image;
    /** Ends in NULL. May be NULL. */
    const char *const *args;
    uint64_t instruction_limit;
    /** `choose` will cut the run short, so the guest need not ever end. */
    bool is_bounded;

    /** Says whether to walk before this instruction. */
    enum choice (*choose)(void *context, const struct site *site);
    /** Receives each trace that has stops, in order. It is valid only during the call. */
    void (*consume)(void *context, struct trace *trace);
    void *context;
};

/** If it fails, the steps up to the failure have still been handed out. */
bool record(const struct recording *recording, struct error *error);
