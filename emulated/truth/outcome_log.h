/* What the first pass tells the second: the ends of the calls that outlast their trace. */
#pragma once

#include "emulated/truth/frame.h"

#include <stdio.h>

enum outcome_kind {
    OUTCOME_OF_CALL,
    OUTCOME_OF_JUMP,
    OUTCOME_OF_RUN,
};

/** A call that is not logged returned, and left everything as it found it. */
struct call_outcome {
    uint64_t call_number;
    uint64_t sp_after_return;
    uint32_t changed;
    bool returned;
    bool is_void;
    bool was_detour;
};

/** The callee of the call numbered `left` jumps to `reached`. No pointer in that is valid. */
struct jump_outcome {
    uint64_t step;
    uint64_t left;
    /** The number of the reached frame's caller, or 0 if it has none or the root. */
    uint64_t caller;
    bool has_root;
    struct reached reached;
};

struct run_outcome {
    bool has_run_away;
    struct error error;
};

/** Each entry is one byte for its kind, and then the struct of that kind. */
struct outcome_log {
    /** NULL in the second pass. */
    FILE *file;
    /** The first step of the trace that is being recorded. */
    uint64_t trace_start;
};

/* These two log nothing that a trace can see for itself. */
void log_call(const struct outcome_log *log, const struct true_frame *frame);
void log_jump(const struct outcome_log *log, const struct true_frame *left,
              const struct reached *reached, uint64_t step);

/** The last entry. Returns false if any was lost. */
bool log_run(const struct outcome_log *log, const struct run_outcome *outcome);
