/* A plain description of functions, frames and calls, for any architecture. */
#pragma once

#include "support/error.h"

#include <stddef.h>
#include <stdint.h>

enum {
    FRAME_SIZE_LIMIT = 1 << 20,
    RECURSE_LIMIT = 100000,
    FUNCTION_LIMIT = 100000,
};

/** A name as the user wrote it. `text` is NULL if none was given. */
struct name {
    const char *text;
    struct place place;
};

enum frame_shape {
    SHAPE_FP,
    SHAPE_SP,
    SHAPE_LEAF,
    SHAPE_ALLOCA,
    SHAPE_REALIGN,
};

enum unwind_info {
    UNWIND_INFO_FULL,
    /** The body's rule covers the prologue and the epilogue too. */
    UNWIND_INFO_BODY,
    UNWIND_INFO_NONE,
};

/** Where AArch64 keeps x29 and x30 in a frame. Other architectures have no choice. */
enum record_position {
    /** At the lowest address, as gcc does. */
    RECORD_BOTTOM,
    /** Above the locals, as clang does. */
    RECORD_TOP,
};

struct function {
    struct name name;
    enum frame_shape shape;
    enum record_position record;
    enum unwind_info unwind_info;
    /** Bytes of locals. */
    uint32_t size;
    /** It calls itself this many times before it makes its other calls. */
    uint32_t recurse;
    /** How many callee-saved registers it uses. */
    uint32_t save_count;
    /** Their names, or NULL to leave the choice to the architecture. */
    const struct name *save_names;
    const struct name *calls;
    size_t call_count;
    /** At most one of these is given. */
    struct name tail_call;
    struct name noreturn_call;
};

/** The code that signal handlers return to. */
struct trampoline {
    const uint8_t *code;
    size_t code_size;
    /** The instructions of its FDE, whose CIE marks a signal frame and sets no rule. Or NULL. */
    const uint8_t *rules;
    size_t rules_size;
    uint32_t return_column;
};

/** `_start` calls the first function. Functions lie in this order, with no padding. */
struct program {
    const struct function *functions;
    size_t function_count;
    /** Functions that signals enter, with any values in the scratch registers. */
    const struct name *handlers;
    size_t handler_count;
    /** If set, the first module ends with this code, as a function called "sigreturn". */
    const struct trampoline *trampoline;
    /** Bytes of the first stack, exactly; or 0 for as many as the program needs. */
    uint64_t stack_size;
};
