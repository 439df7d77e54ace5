/* One function while its code is written: the notes on it, and the points of its map. */
#pragma once

#include "emulated/runtimes/jikes/jikes.h"
#include "emulated/synth/runtime_builder.h"

enum {
    /** The frame pointer, from the caller's sp: under the return address. */
    FP_FROM_CALLER = -2 * WORD_SIZE
};

struct method {
    struct runtime_builder *builder;
    struct code *code;
    size_t position;
    const struct function *function;
    const struct frame *frame;
    enum jikes_shape shape;
    struct jikes_code *record;
    /** How many of its header's words are in place: none, the link, or the id too. */
    size_t header_words;
    /** Its locals hold their values. */
    bool has_locals;
};

static inline bool has_bytecode_map(const struct method *method)
{
    return method->shape == JIKES_BASELINE || method->shape == JIKES_BRIDGE;
}

/** Where a local's value is, from the frame pointer. */
int64_t jikes_local_offset(const struct method *method, uint32_t slot, enum local_type type);

/** From here, the first `depth` scopes are running, the innermost at `bci`. */
void jikes_mark(const struct method *method, size_t depth, int32_t bci, bool is_mapped);
/** From here, only the method itself is running, and its header has so many words. */
void jikes_mark_header(struct method *method, size_t words, int32_t bci);

/** Puts the next instruction in the method's map. */
void jikes_add_point(const struct method *method, int32_t bci);
void jikes_begin_bytecode(const struct method *method, int32_t bci);
