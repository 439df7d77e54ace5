/* From a program as the user wrote it to one that a runtime can build. */
#pragma once

#include "emulated/synth/call_graph.h"
#include "emulated/synth/runtime.h"

enum {
    /** Of the logical frames and locals that a program could have on its stack, together. */
    SOURCE_ITEM_LIMIT = 1 << 16,
    /** With more, the bytecode index of a method's last call would not fit in 16 bits. */
    MANAGED_CALL_LIMIT = 1000,
};

/** The part of program_check() that concerns runtimes and scopes. */
bool runtime_check(const struct program *program, const struct call_graph *graph,
                   struct arena *arena, struct error *error);

/** For each function: a runtime's function is among those that lead to it. */
bool *find_those_under_runtime(const struct program *program, const struct call_graph *graph,
                               struct arena *arena);

/**
 * Completes the scopes of a checked program. If it has a runtime, adds that runtime's modules and,
 * wherever a call crosses between the two conventions, a function `to_CALLEE` that makes the call.
 */
bool runtime_lower(struct program *program, const struct arch *arch, struct arena *arena,
                   struct error *error);

static inline bool is_called_natively(const struct function *function)
{
    return !function->managed || function->managed->is_called_natively;
}
