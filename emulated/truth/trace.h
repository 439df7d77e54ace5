/* A series of instants, any of which can be restored: a stretch of execution, or a stored core. */
#pragma once

#include "emulated/guest/overlay.h"
#include "emulated/truth/chain.h"
#include "emulated/truth/snapshot.h"

/** The moment before one instruction. */
struct step {
    const struct site *site;
    uint64_t npc;
    uint64_t visit;
    /** How many of the journal's changes are in force. */
    uint32_t position;
    /** It was chosen for a walk. */
    bool is_stop;
};

struct trace;

/** Where a trace's snapshots come from. */
struct stop_source {
    void (*seek)(struct trace *trace, size_t index, struct snapshot *snapshot);
    /** May be NULL. */
    void (*rewind)(struct trace *trace);
};

/** An execution's, which are restored from its journal. */
extern const struct stop_source recorded_stops;

struct trace {
    const struct stop_source *source;
    const struct step *steps;
    size_t count;
    size_t stop_count;
    /** How many steps came before these. */
    uint64_t first;

    /**
     * Set it in a process that will never seek backwards or close the trace. Seeks then leave the
     * journal unwritten, so its pages stay shared with the parent.
     */
    bool is_one_way;

    /* Private to recorded_stops. */
    struct chain *chain;
    size_t position;
    struct overlay flushed_windows;
    /** That overlay is on, and has every register window. */
    bool has_whole_windows;
};

/** Takes time in proportion to the distance. The snapshot is valid until the next seek. */
static inline void trace_seek(struct trace *trace, size_t index, struct snapshot *snapshot)
{
    trace->source->seek(trace, index, snapshot);
}

/** Goes to the first stop. Children that are forked there need not each go back to it. */
static inline void trace_rewind(struct trace *trace)
{
    if (trace->source->rewind)
        trace->source->rewind(trace);
}

/** Puts the guest back as the recorder left it. */
void trace_close(struct trace *trace);

/** The same, and makes all the changes so far permanent. */
void trace_close_and_forget(struct trace *trace);
