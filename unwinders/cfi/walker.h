/* The reference walk over DWARF call frame information, and the seam where defects go in. */
#pragma once

#include "tables/dwarf/step.h"

#include <truestack.h>

enum {
    /** The tables that it reads, and so does any walker that leaves native frames to it. */
    CFI_WALKER_READS = TRUESTACK_READS_EH_FRAME | TRUESTACK_READS_DEBUG_FRAME |
                       TRUESTACK_READS_ZSTD | TRUESTACK_READS_DEBUG_FILES |
                       TRUESTACK_READS_REGISTERED_DWARF
};

/** A walk in progress. */
struct cfi_walk {
    struct cfi_walker *walker;
    struct truestack_walk *host;
    /** The host's, or NULL if its walk is of a size that lacks them. */
    const uint64_t *callee_saved;
    /** The frame that it has reached, and that frame's number. */
    struct unwind_frame *frame;
    size_t depth;
    /** How the last step went. */
    struct cfi_trail trail;
};

/** Departures from the reference. Each may be NULL. */
struct cfi_hooks {
    /** Replaces cfi_walk_row() at unwind_lookup_pc(). */
    enum cfi_lookup (*find_row)(struct cfi_walk *walk, const struct cfi_row **row);
    /** May change the result of a step before the walk moves on to it. */
    void (*stepped)(struct cfi_walk *walk, struct unwind_frame *caller);
    /** Replaces the test of whether going on to `caller` would lead round in a circle. */
    bool (*is_going_round)(struct cfi_walk *walk, const struct cfi_row *row,
                           const struct unwind_frame *caller);
    /** Replaces the host's report(). Returning false ends the walk, as TRUESTACK_UNSTATED. */
    bool (*report)(struct cfi_walk *walk, struct truestack_frame *frame);
    /** Runs last, and gives the ending. */
    enum truestack_ending (*finish)(struct cfi_walk *walk, enum truestack_ending ending);
};

/** Finds rows in a module's tables, which may be of another format than DWARF. */
struct cfi_reader {
    /** For the reason "no FDE covers ADDRESS". */
    const char *entry_name;
    /** Gives the `table` that the others take. `abi` outlives it. */
    void *(*open)(const struct unwind_abi *abi, const struct truestack_module *module);
    void (*close)(void *table);
    /** As cfi_table_row(). */
    enum cfi_lookup (*find_row)(void *table, uint64_t pc, const struct cfi_row **row);
};

/** Empty if the module has no such section. */
struct cfi_section cfi_section_of(const struct truestack_module *module, const char *name);

/** The reference. A variant copies it, and replaces open() by a call to cfi_walker_open(). */
extern const struct truestack_unwinder cfi_unwinder;

const char *cfi_walker_open(const struct truestack_target *target, const struct cfi_hooks *hooks,
                            void **state);

/** The same with no hooks, for the rows of another reader. */
const char *cfi_walker_open_with(const struct truestack_target *target,
                                 const struct cfi_reader *reader, void **state);

/** Finds the row for `pc` in whichever module holds it. */
enum cfi_lookup cfi_walk_row(const struct cfi_walk *walk, uint64_t pc, const struct cfi_row **row);

/* For a walker that has a loop of its own, and leaves only native frames to the tables. */

/** Starts at frame 0, which it puts in `frame`. `walker` is the state from cfi_walker_open(). */
void cfi_walk_begin(struct cfi_walk *walk, struct cfi_walker *walker, struct truestack_walk *host,
                    struct unwind_frame *frame);

/**
 * Fills `caller` and returns TRUESTACK_UNSTATED, or says how the walk ends. To move on, point
 * `frame` at the caller and add one to `depth`.
 */
enum truestack_ending cfi_walk_step(struct cfi_walk *walk, struct unwind_frame *caller);
