/* Runs an image as a Linux process under the recorder, and injects signals into it. */
#pragma once

#include "emulated/linux/signals.h"
#include "emulated/truth/recorder.h"

enum {
    DEFAULT_INSTRUCTION_LIMIT = 200000000,
    /** It replaces that, as a JVM needs 100 million instructions just to start. */
    LIVE_RUNTIME_INSTRUCTION_LIMIT = 2000000000,
};

struct recording {
    /** It gains the modules that the guest maps. */
    struct image *image;
    struct launch launch;
    uint64_t instruction_limit;
    struct view_options view;
    /** A fault that nothing handles is the expected end of the run. */
    bool may_fault;

    /* As in struct trace_consumer. A `trace_length` of 0 stands for TRACE_LENGTH. */
    enum choice (*choose)(void *context, const struct moment *moment);
    void (*consume)(void *context, struct trace *trace);
    void *context;
    size_t trace_length;

    /**
     * To have a signal land here, fills in its handler, trampoline and stack, and returns true.
     * After a fault, the run ends when the handler returns. May be NULL.
     */
    bool (*interrupt)(void *context, const struct moment *moment, struct signal_delivery *signal);
    /** If set, the last trace is not consumed but put here, to live until kept_trace_destroy(). */
    struct trace **kept;
};

/**
 * If it fails, the steps up to the failure have still been handed out. But a guest that passes the
 * limit of instructions or of its stack, before `choose` has had enough, gets none.
 */
bool record(const struct recording *recording, struct error *error);

/** `trace` may be NULL. Its image must still exist. */
void kept_trace_destroy(struct trace *trace);
