/* A function as its source has it: a method, those that are inlined into it, and their locals. */
#pragma once

#include "emulated/image/source_note.h"
#include "support/arena.h"

/** The tag of a function that has methods inlined into it. */
#define INLINED_TAG "inlined"

enum {
    INLINED_LIMIT = 16,
    LOCAL_LIMIT = 64,
    METHOD_NAME_LIMIT = 255,
    BCI_LIMIT = 60000,
    /** The length of a bytecode that calls. */
    INVOKE_SIZE = 3,
    RUNTIME_KEY_LIMIT = 20,
};

struct function;

struct local {
    /** NULL if it has none. */
    const char *name;
    enum local_type type;
    bool has_value;
    uint64_t value;
    /** Nothing keeps its value. */
    bool is_dead;
    /** The table of variables has its name, but not for the bytecodes that run. */
    bool is_out_of_scope;
    bool is_in_register;
    /** Set by scopes_complete(). */
    uint32_t slot;
};

struct scope {
    const char *method;
    /** Where it calls the next scope or, in the last one, makes its first call. */
    bool has_bci;
    uint32_t bci;
    const struct local *locals;
    size_t local_count;
    /** Set by scopes_complete(). */
    uint32_t slot_count;
};

/** Gives the function at least one scope, and fills in what its scopes leave out. */
void scopes_complete(struct function *function, size_t position, struct arena *arena);

/** The bytecode index of call number `call` in the innermost scope of a completed function. */
int32_t scopes_call_bci(const struct function *function, size_t call);

/**
 * The logical frames of the first `depth` scopes, innermost first, with the innermost at `bci`.
 * Their locals, if they are wanted, are NOWHERE until the caller places them.
 */
struct logical_frame *scopes_to_frames(const struct function *function, size_t depth, int32_t bci,
                                       bool with_locals, struct arena *arena);
