/* HotSpot, as JDK 17, 21 or 25 lays out its frames and tables. SPARC has the frames of JDK 7. */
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
    /** Interpreted, and its bytecodes call the VM. */
    HOTSPOT_CALL_VM,
    /** The interpreter's entry for a native method. */
    HOTSPOT_NATIVE_ENTRY,
    /** The interpreter's entry for a method that it runs with no frame, such as Math.sin. */
    HOTSPOT_MATH,
    /** Interpreted, until a branch replaces its frame by that of its `tail_call`. */
    HOTSPOT_OSR,
    /** A method handle's intrinsic, such as linkToStatic: a native nmethod that only jumps. */
    HOTSPOT_LINKER,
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
    /** An enum hotspot_values. */
    HOTSPOT_VALUES,
    HOTSPOT_THROWS,
    /** An enum hotspot_intrinsic. */
    HOTSPOT_INTRINSIC,
    HOTSPOT_MAKES_LEAF_CALLS,
    HOTSPOT_STOPS_IN_LOOP,
    HOTSPOT_IS_UNPACKED,

    /* The rest are the whole VM's. The highest value that any function has holds. */
    /** An enum hotspot_jdk_id. */
    HOTSPOT_JDK,
    /** -XX:-DebugNonSafepoints. */
    HOTSPOT_DESCRIBES_ONLY_SAFEPOINTS,
    HOTSPOT_IS_SEGMENTED,
    HOTSPOT_IDLE_THREADS,
    HOTSPOT_KEY_COUNT,
};

/** How an nmethod keeps its locals. */
enum hotspot_values {
    VALUES_PLAIN,
    /** Those that are not in a register are only in its scopes. */
    VALUES_CONSTANT,
    /** References are compressed. */
    VALUES_NARROW,
};

/** Ready-made code, which leaves the sp and C's registers as it found them. */
enum hotspot_intrinsic {
    INTRINSIC_NONE,
    INTRINSIC_SUMS,
    INTRINSIC_CONSTANTS,
    INTRINSIC_TRANSFERS,
    INTRINSIC_BRANCHES,
    INTRINSIC_REGISTERS,
    INTRINSIC_SWITCH,
    INTRINSIC_COUNT,
};

enum hotspot_bytecode {
    NO_BYTECODE = -1,
    BYTECODE_GOTO = 0xa7,
    BYTECODE_RETURN = 0xb1,
    BYTECODE_INVOKESTATIC = 0xb8,
    BYTECODE_NEW = 0xbb,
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
    ROLE_EXCEPTION,
    ROLE_DEOPTIMISER,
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
    uint32_t jdk_version;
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
    /** Where an interpreter frame has local 0. */
    struct value_location first_local;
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

/** The bytecode that makes call number `call`. Each is INVOKE_SIZE bytes long. */
enum hotspot_bytecode hotspot_call_bytecode(const struct function *function, size_t call);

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
