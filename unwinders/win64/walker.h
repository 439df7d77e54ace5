/* The reference walk over Windows x64 tables, which leaves frames in ELF modules to DWARF. */
#pragma once

#include "cfi/walker.h"
#include "tables/win64/rows.h"

/** Departures from the reference. Each may be NULL. */
struct win64_hooks {
    /** Replaces the walk's list of function tables. */
    const struct truestack_function_table *(*list_tables)(const struct truestack_walk *host,
                                                          size_t *count);
    /** Replaces win64_frame_row(). */
    enum cfi_lookup (*find_row)(const struct win64_table *table, const struct unwind_memory *memory,
                                uint64_t pc, bool interrupted, struct win64_row *row);
    /** As in cfi_hooks. */
    bool (*is_going_round)(struct cfi_walk *walk, const struct cfi_row *row,
                           const struct unwind_frame *caller);
};

/** The reference. A variant copies it, and replaces open() by a call to win64_walker_open(). */
extern const struct truestack_unwinder win64_unwinder;

const char *win64_walker_open(const struct truestack_target *target,
                              const struct win64_hooks *hooks, void **state);

/* As their cfi_walk_ namesakes, for a walker that has a loop of its own. */

/** `state` is from win64_walker_open(), and owns the result. */
struct cfi_walk *win64_walk_begin(void *state, struct truestack_walk *host,
                                  struct unwind_frame *frame);
/** Describes the frame that the walk has reached. The result points into `registers` and `walk`. */
struct truestack_frame
win64_walk_answer(struct cfi_walk *walk,
                  struct truestack_register registers[UNWIND_REGISTER_LIMIT]);
/** Sets `*is_guess` if the caller, and so every frame beyond it, is one. */
enum truestack_ending win64_walk_step(struct cfi_walk *walk, struct unwind_frame *caller,
                                      bool *is_guess);
