/* All that is decided about a program before an instruction is written. */
#pragma once

#include "emulated/synth/call_graph.h"
#include "emulated/synth/frames.h"
#include "emulated/synth/object.h"
#include "emulated/synth/placement.h"

struct plan {
    const struct program *program;
    const struct arch *arch;
    struct call_graph graph;
    /** One for each function. A function's label is its position in the program. */
    struct frame *frames;
    /** For each function: a call to it that must not return has to set EXIT_MARK. */
    bool *needs_exit_mark;
    /** For each function: its code if that is hand-written, and the index of its module. */
    struct object *objects;
    size_t *homes;
    /** Bit i is set if module i is a PE file. */
    uint64_t win64_modules;
    bool has_hand_written_code;
    bool has_runtime;
    /** In bits, or 0 if nothing depends on it. */
    uint32_t vector_length;
    /** No run uses more stack than this, unless hand-written code is lavish. */
    uint64_t stack_size;
    /** The named stacks. plan_build() leaves this for its caller, who places them. */
    const struct extra_stack *stacks;
    /** What writes a runtime's modules. That too is left for the caller. */
    struct runtime_builder *builder;
};

/** `program` has passed program_check(), and has been lowered. */
bool plan_build(struct plan *plan, const struct program *program, const struct arch *arch,
                struct arena *arena, struct error *error);
