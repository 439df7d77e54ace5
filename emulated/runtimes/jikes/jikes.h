/* Jikes RVM, as its "ia32" back end lays out frames with 64-bit addresses. */
#pragma once

#include "emulated/synth/runtime.h"

enum jikes_shape {
    JIKES_BASELINE,
    JIKES_OPT,
    /** The stub through which Java calls C. */
    JIKES_JNI,
    /** A method that C calls, compiled by the baseline compiler. */
    JIKES_BRIDGE,
    JIKES_INVISIBLE,
    JIKES_TRAP,
    /** The oldest frame of a stack, which holds the sentinel. */
    JIKES_THREAD,
    JIKES_SHAPE_COUNT,
};

enum jikes_key {
    /** Words that its caller pushes and its return pops. */
    JIKES_ARGUMENTS,
    /** Other methods that are inlined beside each of `inlined`, and make no calls. */
    JIKES_SIBLINGS,
    JIKES_KEY_COUNT,
};

enum {
    JIKES_SENTINEL_FP = -2,
    JIKES_INVISIBLE_ID = -1,

    /* From a frame pointer. */
    JIKES_METHOD_ID = -8,
    JIKES_BASELINE_LOCALS = -32,
    JIKES_BRIDGE_LOCALS = -72,

    /* In the thread and in its JNI environment. Each build of Jikes RVM has its own offsets. */
    JIKES_THREAD_FP = 0x10,
    JIKES_ENVIRONMENT_THREAD = 0,
    JIKES_ENVIRONMENT_TOP_JAVA_FP = 8,
    JIKES_ENVIRONMENT_BASE_POINTER = 16,
};

/** Where a bytecode's machine code starts or, in optimised code, where its call returns to. */
struct jikes_point {
    uint32_t offset;
    int32_t bci;
};

/** What the tables need to know about a function's code. */
struct jikes_code {
    uint64_t start;
    uint64_t end;
    struct jikes_point *points;
    size_t point_count;
    /** Its compiled method id, or JIKES_INVISIBLE_ID. */
    int32_t id;
};

struct jikes_state {
    /** One for each function of the program. */
    struct jikes_code *functions;
    /** The highest compiled method id. They count from 1. */
    int32_t last_id;
};

extern const struct runtime runtime_jikes;

static inline enum jikes_shape jikes_shape_of(const struct function *function)
{
    return (enum jikes_shape)(function->managed - runtime_jikes.shapes);
}

void jikes_emit_x86_64(struct runtime_builder *builder, uint32_t module);
void jikes_emit_tables(struct runtime_builder *builder, uint32_t module);
