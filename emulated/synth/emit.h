/* Puts an architecture's pieces together into functions. */
#pragma once

#include "emulated/synth/plan.h"

/** Which CIE a routine's FDE goes under. */
enum fde_kind {
    /** It has none, or none but what an assembler made. */
    FDE_NONE,
    FDE_ORDINARY,
    FDE_SIGNAL,
    FDE_B_KEY,
};

/** Where one function, or one range of it, went. */
struct routine {
    const char *name;
    /** NULL for code that the builder adds. */
    const struct frame *frame;
    bool is_trampoline;
    /** Addresses in the guest. */
    uint64_t start;
    uint64_t body_start;
    uint64_t body_end;
    uint64_t end;
    enum fde_kind fde;
    /** Indices in the code's `rules`. */
    size_t rules_start;
    size_t rules_end;
    /** Or else the instructions of its FDE, ready made. */
    const void *given_rules;
    size_t given_size;
    /** How its FDE is written, and how many bytes before `start` that begins. */
    uint64_t dialect;
    uint32_t lead;
    /** NULL for native code with nothing inlined. */
    const struct source_note *source;
};

struct routine emit_start(struct code *code);
struct routine emit_trampoline(struct code *code, const struct trampoline *trampoline);
/** A jump to a function in another module. */
struct routine emit_stub(struct code *code, const char *name, struct label target);
/** The stack probe that a PE module's large frames call. */
struct routine emit_probe(struct code *code);
struct routine emit_function(struct code *code, const struct plan *plan, size_t position);
/** Adds any rules for hand-written code that is in place already, from `start` to here. */
struct routine emit_hand_written(struct code *code, const struct frame *frame, uint64_t start);
