/* All that is decided about a program before an instruction is written. */
#pragma once

#include "emulated/synth/call_graph.h"
#include "emulated/synth/frames.h"

struct plan {
    const struct program *program;
    struct call_graph graph;
    /** One for each function. A function's label is its position in the program. */
    struct frame *frames;
    /** For each function: a call to it that must not return has to set EXIT_MARK. */
    bool *needs_exit_mark;
    /** No run uses more stack than this. */
    uint64_t stack_size;
};

/** `program` has passed program_check(). */
bool plan_build(struct plan *plan, const struct program *program, const struct arch *arch,
                struct arena *arena, struct error *error);
