/* The Maxine VM: two compilers with a calling convention each, and adapters between them. */
#pragma once

#include "emulated/synth/runtime.h"

/** The shapes, and then the glue. It is the kind in the code table. */
enum maxine_kind {
    MAXINE_BASELINE,
    MAXINE_OPT,
    /** The stub through which Java calls C. */
    MAXINE_NATIVE,
    /** A method that C calls. */
    MAXINE_ENTRY,
    MAXINE_SHAPE_COUNT,
    MAXINE_BASELINE_TO_OPT = MAXINE_SHAPE_COUNT,
    MAXINE_OPT_TO_BASELINE,
};

enum maxine_key {
    MAXINE_PARAMETERS,
    MAXINE_KEY_COUNT,
};

enum {
    MAXINE_SLOT_SIZE = 8,
    MAXINE_JAVA_SLOT_SIZE = 16,
    /** A baseline frame's spill slots, which lie from its frame pointer up. */
    MAXINE_TEMPLATE_SIZE = 16,
    /** From a baseline-to-opt adapter's copy of the caller's fp to its return address. */
    MAXINE_ADAPTER_FP_DEPTH = 16,
    /** SPARC: the window's save area and the argument home, which lie below a frame's slots. */
    MAXINE_WINDOW_AREA_SIZE = 176,
};

extern const struct runtime runtime_maxine;

/**
 * What lies between a frame's slots and its caller's: the return address, with what keeps alignment
 * if calls do not push it, or else the caller's window area.
 */
static inline uint32_t maxine_link_size(const struct arch *arch)
{
    if (arch->register_windows)
        return MAXINE_WINDOW_AREA_SIZE;
    return arch->link_register == NO_REGISTER ? MAXINE_SLOT_SIZE : MAXINE_JAVA_SLOT_SIZE;
}

void maxine_emit_x86_64(struct runtime_builder *builder, uint32_t module);
void maxine_emit_aarch64(struct runtime_builder *builder, uint32_t module);
void maxine_emit_sparcv9(struct runtime_builder *builder, uint32_t module);

bool maxine_print_inspector(struct text *text, const struct snapshot *snapshot,
                            const struct truth *truth, struct error *error);
void maxine_list_inspector(struct text *text, const struct frame_list *list);
