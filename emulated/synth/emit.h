/* Routines, and those among them that are written in one piece. */
#pragma once

#include "emulated/synth/plan.h"

/** Which CIE a routine's FDE goes under. */
enum fde_kind {
    /** It has none, or none but what an assembler made. */
    FDE_NONE,
    FDE_ORDINARY,
    FDE_SIGNAL,
    FDE_B_KEY,
    /** Its return address is in the architecture's `second_link_register`. */
    FDE_SECOND_LINK,
};

/** Whether a letter of the CIE's augmentation marks it. */
static inline bool fde_needs_letter(enum fde_kind kind)
{
    return kind == FDE_SIGNAL || kind == FDE_B_KEY;
}

/** An exception that comes out of a call from `start` to `end` goes on at `pad`. */
struct call_site {
    uint64_t start;
    uint64_t end;
    uint64_t pad;
};

/** Where one function, or one range of it, went. */
struct routine {
    const char *name;
    /** NULL for code that the builder adds. */
    const struct frame *frame;
    /** For such code: the tag of the shape that it serves, or NULL. */
    const char *tag;
    bool is_trampoline;
    /** Addresses in the guest. */
    uint64_t start;
    uint64_t body_start;
    uint64_t body_end;
    uint64_t end;
    enum fde_kind fde;
    /** A set of table_word(): the formats that describe it, and their encodings. */
    uint64_t tables;
    /** Indices in the code's `rules`. */
    size_t rules_start;
    size_t rules_end;
    /** Or else the instructions of its FDE, ready made. */
    const void *given_rules;
    size_t given_size;
    /** How its FDE is written, and how many bytes before `start` that begins. */
    uint64_t dialect;
    uint32_t lead;
    /** Its `pad` is 0 if there is none. */
    struct call_site call_site;
    uint64_t lsda;
    /** NULL for native code with nothing inlined. */
    const struct source_note *source;
};

/** Its body is all of it, unless that is changed before it ends. */
struct routine routine_begin(struct code *code, const char *name, enum unwind_info info);
/** The same for code in any mode. */
struct routine routine_begin_in(struct code *code, uint64_t mode, const char *name,
                                enum unwind_info info);
/** For a function, or one range of it. */
struct routine routine_begin_function(struct code *code, const struct frame *frame);
/** Ends a function's prologue. */
void routine_begin_body(struct code *code, struct routine *routine);
struct routine routine_end(const struct code *code, struct routine routine);

void emit_exit(struct code *code);
/** The return of a function that has no frame. */
void emit_bare_return(struct code *code);

struct routine emit_start(struct code *code);
struct routine emit_trampoline(struct code *code, const struct trampoline *trampoline);
/** A jump, from code in `mode`, to a function in another module or mode. */
struct routine emit_stub(struct code *code, uint64_t mode, const char *name, struct label target);
/** The stack probe that a PE module's large frames call. */
struct routine emit_probe(struct code *code);
/** Adds any rules for hand-written code that is in place already, from `start` to here. */
struct routine emit_hand_written(struct code *code, const struct frame *frame, uint64_t start);
