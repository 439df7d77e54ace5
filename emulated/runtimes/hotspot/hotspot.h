/* HotSpot, as JDK 17 lays out its frames and tables. On SPARC the frames are those of JDK 7. */
#pragma once

#include "emulated/synth/runtime.h"

enum hotspot_shape {
    HOTSPOT_INTERPRETED,
    HOTSPOT_COMPILED,
    /** Compiled, and its last call's return address is replaced by the deopt handler. */
    HOTSPOT_DEOPTIMISED,
    /** The wrapper of a native method. */
    HOTSPOT_NATIVE,
    /** A RuntimeStub. */
    HOTSPOT_STUB,
    /** The VM's own code that calls Java, through the call stub. */
    HOTSPOT_ENTRY,
    HOTSPOT_RICOCHET,
    /** Only the code that it is given, such as a vtable stub or an intrinsic. */
    HOTSPOT_BLOB,
    HOTSPOT_SHAPE_COUNT,
};

enum hotspot_key {
    HOTSPOT_IS_C1,
    /** -XX:+PreserveFramePointer. */
    HOTSPOT_KEEPS_FP,
    /** The poll at its return finds a safepoint pending. */
    HOTSPOT_POLL_IS_ARMED,
    HOTSPOT_IS_OSR,
    /** An enum hotspot_origin. */
    HOTSPOT_ORIGIN,
    /** Words on an interpreter frame's expression stack, and monitors that it holds. */
    HOTSPOT_OPERANDS,
    HOTSPOT_MONITORS,
    HOTSPOT_KEY_COUNT,
};

enum hotspot_origin {
    HOTSPOT_JIT,
    HOTSPOT_AOT,
    HOTSPOT_PRELOADED,
};

enum hotspot_module {
    HOTSPOT_CODE_CACHE,
    HOTSPOT_LIBJVM,
};

enum hotspot_role {
    ROLE_INTERPRETER,
    ROLE_NMETHOD,
    ROLE_WRAPPER,
    ROLE_RUNTIME_STUB,
    ROLE_CALL_STUB,
    ROLE_ADAPTER,
    /** A stub at the end of an nmethod, on the way to a callee. */
    ROLE_CALL_SITE_STUB,
    ROLE_SAFEPOINT,
    ROLE_HANDLE_ADAPTER,
    ROLE_RICOCHET,
    ROLE_BLOB,
    ROLE_COUNT,
};

/** The `details` of the note on a routine in the code cache. */
struct hotspot_routine {
    enum hotspot_role role;
    /** NULL for code that all functions share. */
    const struct function *function;
    const char *blob_name;
    uint64_t blob;
    uint64_t code_begin;
    uint32_t compile_id;
    /** In bytes, or 0 if its blob has none. */
    uint32_t frame_size;
    /** The pcs at which its frame is whole. */
    uint64_t whole_from;
    uint64_t whole_to;
    /** Its frame is deoptimised while it waits to resume at this pc. */
    uint64_t deoptimised_at;
    bool is_deopt_handler;
};

extern const struct runtime runtime_hotspot;

static inline enum hotspot_shape hotspot_shape_of(const struct function *function)
{
    return (enum hotspot_shape)(function->managed - runtime_hotspot.shapes);
}

/** Every method is static, and has this signature. */
#define HOTSPOT_SIGNATURE "()V"

/** A scope's method with its class, as in "java.lang.Thread.run". */
const char *hotspot_method_name(const struct scope *scope, struct arena *arena);

/** The index of the bytecode at which scope number `scope` of a function returns. */
int32_t hotspot_return_bci(const struct function *function, size_t scope);

static inline uint32_t hotspot_max_stack(const struct function *function)
{
    return function->options[HOTSPOT_OPERANDS];
}

/** `show --format slots`, in the form of HotSpot's FrameValues. */
bool hotspot_print_slots(struct text *text, const struct snapshot *snapshot,
                         const struct truth *truth, struct error *error);
void hotspot_list_answers_slots(struct text *text, const struct frame_list *list);
struct described_frame hotspot_describe(const struct snapshot *snapshot, const struct truth *truth,
                                        size_t index, struct arena *arena);

void hotspot_list_hs_err(struct text *text, const struct frame_list *list);
