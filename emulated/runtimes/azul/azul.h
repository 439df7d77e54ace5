/* Azul's JVM, from the Managed Runtime Initiative: frames of fixed size, and tagged locals. */
#pragma once

#include "emulated/synth/runtime.h"

/** The shapes, and then the glue. It is the kind in the code table. */
enum azul_kind {
    AZUL_INTERPRETED,
    AZUL_C1,
    AZUL_C2,
    /** The wrapper through which Java calls C. */
    AZUL_NATIVE,
    /** The stub through which C calls Java. */
    AZUL_ENTRY,
    AZUL_SHAPE_COUNT,
    AZUL_REGISTER_STUB = AZUL_SHAPE_COUNT,
};

enum azul_key {
    /** The class of the objects that a function's locals refer to, less one. */
    AZUL_CLASS,
    AZUL_KEY_COUNT,
};

enum {
    /** A thread's two stacks lie in one block of this size and alignment. */
    AZUL_BLOCK_SIZE = 2 << 20,

    AZUL_OBJECT_CLASS = 1,
    AZUL_STRING_CLASS = 2,
    AZUL_CLASS_SHIFT = 46,

    /* In the thread. */
    AZUL_THREAD_ANCHOR_SP = 0,
    AZUL_THREAD_ANCHOR_PC = 8,
    AZUL_THREAD_LOCALS_TOP = 16,
};

extern const struct runtime runtime_azul;

/** The whole word that holds a local. An int is sign-extended. */
static inline uint64_t azul_word(const struct noted_local *local)
{
    return local->type == LOCAL_INT ? (uint64_t)(int32_t)local->value : local->value;
}

void azul_emit_x86_64(struct runtime_builder *builder, uint32_t module);

bool azul_print_xml(struct text *text, const struct snapshot *snapshot, const struct truth *truth,
                    struct error *error);
void azul_list_xml(struct text *text, const struct frame_list *list);
