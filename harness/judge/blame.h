/* Whose fault a wrong step is: the tables are applied to the true frame, to see what they give. */
#pragma once

#include "harness/judge/judge.h"
#include "tables/dwarf/step.h"

/** What the tables make of the step from one true frame. */
struct table_step {
    enum cfi_lookup lookup;
    struct table_row found;
    /** The entry is that of the code before the frame's own. */
    bool is_neighbours;
    /** Whose fault it is if the step is wrong. */
    enum blame blame;
    /* The rest holds only if a row was found. */
    const struct cfi_row *row;
    struct cfi_outcome outcome;
    struct cfi_trail trail;
    struct unwind_frame caller;
    /** It gives the true caller's pc or, in the outermost frame, says that there is none. */
    bool pc_is_right;
    bool sp_is_right;
};

/** `reads` is a set of truestack_metadata. */
void try_tables(const struct judge_input *input, size_t frame, uint32_t reads,
                struct table_step *step);

/** The same through a damaged view, which may be NULL, and less some of the frame's registers. */
void try_damaged_tables(const struct judge_input *input, size_t index, uint32_t reads,
                        const struct damage *damage, struct unwind_set withheld,
                        struct table_step *step);

/** Whether the unwinder's tables give the pc, the sp and every callee-saved register from there. */
bool tables_give_whole_caller(const struct judge_input *input, size_t index);

/** Much quicker than to try them, but may say false where the step does not meet the damage. */
bool tables_read_nothing_altered(const struct judge_input *input, size_t index);

/**
 * Windows takes a return address for an exact pc, and its compilers pad calls to suit. True if a PE
 * module's tables are right at this frame's call, but wrong when they are read in that way.
 */
bool return_address_misleads(const struct judge_input *input, size_t index);

struct culprit {
    enum blame blame;
    /** The true frame whose step first went wrong. */
    size_t frame;
    /** For BLAME_METADATA: the register whose rule is wrong, or NO_REGISTER for pc or sp. */
    uint32_t number;
};

/** Goes by the undamaged state, so that damage is never blamed on the tables. */
struct culprit assign_blame(const struct judge_input *input, const struct difference *difference);
