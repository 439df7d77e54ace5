/* Telling when the rules lead a walk round in a circle. */
#pragma once

#include "cfi/walker.h"
#include "support/alloc.h"

struct position {
    uint64_t lookup_pc;
    uint64_t sp;
};

/**
 * Where one walk's detours led. Climbing uses up readable memory, so it ends, however deep the
 * recursion. Any other step is a detour: out of a leaf, through a signal frame, onto another stack.
 * Every cycle has one.
 */
struct detours {
    VECTOR(struct position) ends;
};

/** Notes a detour to `caller`. Returns false if there has been one before, or too many to any. */
bool detours_add(struct detours *detours, const struct unwind_abi *abi,
                 const struct unwind_frame *caller);
/** The same, for a walker that has frames of its own. */
bool detours_add_position(struct detours *detours, struct position next);

/** Judges the step that the walk has just worked out by `row`, and notes it if it is a detour. */
bool is_going_round(struct detours *detours, const struct cfi_walk *walk, const struct cfi_row *row,
                    const struct unwind_frame *caller);
