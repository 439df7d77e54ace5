/* What is the same about Maxine's methods on every architecture, and what each must supply. */
#pragma once

#include "emulated/runtimes/code_table.h"
#include "emulated/runtimes/maxine/maxine.h"

/** An anchor's place in its frame, and its fields. */
enum {
    /** A callee that follows the Windows convention may write below this. */
    ANCHOR = 32,
    ANCHOR_PREVIOUS = ANCHOR,
    ANCHOR_PC = ANCHOR + 8,
    ANCHOR_SP = ANCHOR + 16,
    ANCHOR_FP = ANCHOR + 24,
    /** SPARC: a copy of %i7, since C code with no window of its own may move the save area. */
    ANCHOR_LINK = ANCHOR - 8,
    ANCHOR_END = ANCHOR + 32,
};

/** The words that a frame holds for walkers. */
enum maxine_holds {
    HOLDS_CALLER_FP = 1,
    /** Needed only in an adapter whose return address another routine stored. */
    HOLDS_RETURN_ADDRESS = 2,
    HOLDS_ANCHOR = 4,
};

/** The method or adapter that is being written. Its record has its kind and sizes. */
struct maxine_routine {
    struct runtime_builder *builder;
    struct code *code;
    const struct maxine_isa *isa;
    struct code_record *record;
    /** Where each function is entered by optimised code. */
    const struct label *opt_entries;
    /** A method's adapter, if it has one. */
    bool has_adapter;
    struct label adapter;
    /** Where the adapter enters the method, if the link register does not tell it. */
    struct label prologue;
    /** A set of enum maxine_holds. */
    unsigned holds;
};

/** Offsets count from the lowest slot. */
struct maxine_isa {
    /** The code from the baseline entry to the prologue. It places the optimised entry. */
    void (*entries)(struct maxine_routine *routine, struct label opt_entry);
    /** These three set the record's `built_offset`, or leave, and mark as they go. */
    void (*prologue)(struct maxine_routine *routine);
    void (*epilogue)(struct maxine_routine *routine);
    void (*adapter)(struct maxine_routine *routine, const struct function *callee);

    void (*lower_sp)(struct code *code, uint32_t size);
    void (*store_constant)(struct code *code, uint32_t offset, uint64_t value);
    /** Fills in all of the anchor but its pc, and makes it the one that `newest` points to. */
    void (*link_anchor)(struct code *code, uint64_t newest);
    void (*unlink_anchor)(struct code *code, uint64_t newest);
    /** A register counts a method's calls to itself. */
    void (*clear_depth)(struct code *code);
    /** Adds one to it or, if it has reached `limit`, goes to `innermost`. */
    void (*deepen)(struct code *code, uint32_t limit, struct label innermost);
};

void maxine_emit_methods(struct runtime_builder *builder, const struct maxine_isa *isa);

/** Says that no bytecode runs from here on, what the frame holds, and what comes next. */
void maxine_mark(struct maxine_routine *routine, unsigned holds, enum noted_transfer transfer);

/** Stores the parameters of a baseline method, in room that has been made at the sp. */
void maxine_store_arguments(const struct maxine_routine *routine, const struct function *callee);
