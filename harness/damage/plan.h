/* From a scenario's symbolic edits to the damage at each stop. */
#pragma once

#include "emulated/truth/slots.h"
#include "harness/damage/damage.h"
#include "harness/tables/code_index.h"

enum place_kind {
    /** An address, or a value, that is the same at every stop. */
    PLACE_FIXED,
    PLACE_REGISTER,
    PLACE_PC,
    /** No module that has been loaded has its name. */
    PLACE_UNKNOWN,
    /* The rest belong to the innermost frame of `function`. */
    PLACE_FRAME,
    PLACE_RETURN_ADDRESS,
    /** Where it keeps its caller's value of register `number`. */
    PLACE_SAVED,
    /** Its own value of the sp or the fp register, `number`. */
    PLACE_POINTER,
    /** The slot that the notes call `slot`. */
    PLACE_NOTED,
};

struct damage_place {
    enum place_kind kind;
    uint32_t number;
    char function[NAME_SIZE];
    const char *slot;
    uint64_t offset;
    /** For PLACE_FIXED, if it names something that has a size. */
    uint64_t size;
};

struct damage_plan {
    struct code_index *code_index;
    const struct edit *edits;
    size_t count;
    struct damage_place targets[EDIT_LIMIT];
    struct damage_place values[EDIT_LIMIT];
    struct unwind_set withheld;
    /** So an unknown name is no error yet. */
    bool awaits_modules;
};

/** The error is ERROR_UNSUPPORTED if an edit names another architecture's register. */
bool damage_plan_init(struct damage_plan *plan, struct code_index *code_index,
                      const struct edit *edits, size_t count, struct error *error);

/** Looks for the names in the modules that have been loaded since. */
void damage_plan_update(struct damage_plan *plan);
/** After the run: fails if a name is still unknown. */
bool damage_plan_finish(struct damage_plan *plan, struct error *error);

/**
 * `truth` is the chain of calls. An edit whose function is not on the stack, or has not made that
 * slot yet, does nothing.
 */
void damage_plan_apply(const struct damage_plan *plan, const struct snapshot *snapshot,
                       const struct truth *truth, struct damage *damage);
