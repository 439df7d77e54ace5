/* Puts an architecture's pieces together into functions. */
#pragma once

#include "emulated/synth/plan.h"

/** Where one function went. */
struct routine {
    const char *name;
    /** Offsets in the code's `text`. */
    size_t start;
    size_t body_start;
    size_t body_end;
    size_t end;
    /** Set if this is it. */
    const struct trampoline *trampoline;
    bool has_rules;
    /** Offsets in the code's `rules`. */
    size_t rules_start;
    size_t rules_end;
};

struct routine emit_start(struct code *code);
struct routine emit_trampoline(struct code *code, const struct trampoline *trampoline);
struct routine emit_function(struct code *code, const struct plan *plan, size_t position);
