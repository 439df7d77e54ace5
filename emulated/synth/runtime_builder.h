/*
 * The tools with which a runtime writes its modules.
 *
 * The modules are written again and again, until every value that has a name stays the same. So
 * code and tables may use any address or size, from any module, before it is known: it reads as 0
 * in the first pass. The hooks must not fail, and must write the same for the same values.
 *
 * `builder->code` takes the instructions of an architecture's mnemonics.h, and data is added to
 * its `text` too. Function i has label i. `code->arch->frames->call` reaches it from any module.
 * A runtime's code may use every register that the native convention lets a callee change.
 */
#pragma once

#include "emulated/image/image.h"
#include "emulated/synth/runtime.h"
#include "emulated/synth/unit.h"
#include "support/map.h"

struct runtime_builder {
    /** Its program has been lowered: crossings are added, and scopes are complete. */
    const struct plan *plan;
    /** Where the stack is. */
    const struct layout *layout;
    /** What the runtime's place_side_stack() gave, or zeroes. */
    struct extra_stack side_stack;
    /** Of the module in hand. */
    struct code *code;
    /** Lives as long as the image, so notes may point into it. */
    struct arena *arena;
    /** The runtime's own, zeroed before each pass. */
    void *state;
    /** Of the open routine. Its compiler and details may be changed. */
    struct source_note *note;

    /* Private. */
    const struct runtime *runtime;
    size_t first_module;
    struct unit *unit;
    struct routine routine;
    VECTOR(struct code_position) positions;
    struct map values;
    bool has_changed;
    unsigned passes;
};

/** Function `position` of the program. */
static inline const struct function *builder_function(const struct runtime_builder *builder,
                                                      size_t position)
{
    return &builder->plan->program->functions[position];
}

/** The position of the function that function `position` calls in its call number `call`. */
static inline size_t builder_callee(const struct runtime_builder *builder, size_t position,
                                    size_t call)
{
    return builder->plan->graph.callees[position][call];
}

/* Routines do not nest. One of KIND_NATIVE gets an FDE, from the rules that it states. */

/** Begins function `position` here, and places its label. */
void builder_begin_function(struct runtime_builder *builder, size_t position);
/** Begins code that no function stands for. `name` must live as long as the arena. */
void builder_begin_routine(struct runtime_builder *builder, const char *name, enum frame_kind kind);
/** `f.body` is what lies between these two. Without them it is the whole routine. */
void builder_begin_body(struct runtime_builder *builder);
void builder_end_body(struct runtime_builder *builder);
void builder_end_routine(struct runtime_builder *builder);

/** Adds the `asm` or `bytes` of function `position`, with no alignment. The last mark holds in it.
 */
void builder_add_given_code(struct runtime_builder *builder, size_t position);

/** `position` holds from the next instruction on. Its `start` is filled in. */
void builder_mark(struct runtime_builder *builder, struct code_position position);

/* Names are made as by printf. They belong to the builder, and do not reach the guest. */

__attribute__((format(printf, 3, 4))) void builder_set(struct runtime_builder *builder,
                                                       uint64_t value, const char *format, ...);
/** Sets the name to the address of the next byte. */
__attribute__((format(printf, 2, 3))) void builder_place(struct runtime_builder *builder,
                                                         const char *format, ...);
__attribute__((format(printf, 2, 3))) uint64_t builder_get(const struct runtime_builder *builder,
                                                           const char *format, ...);
/** The address of any function, native ones too. */
uint64_t builder_entry(const struct runtime_builder *builder, size_t position);

/** Makes a symbol, for walkers and `damage`, of the bytes from `start` to here, and sets `name`. */
void builder_export(struct runtime_builder *builder, const char *name, uint64_t start);

/* For the builder. */

/** `plan` may be without a runtime; then the rest do nothing. */
void builder_init(struct runtime_builder *builder, struct plan *plan, struct arena *arena);
void builder_deinit(struct runtime_builder *builder);
/** After the other stacks are placed. */
bool builder_add_side_stack(struct runtime_builder *builder, struct image *image,
                            struct error *error);
bool builder_owns(const struct runtime_builder *builder, size_t module);
/** Adds to the open section of a unit, if that is one of the runtime's. */
void builder_fill(struct runtime_builder *builder, struct unit *unit, bool is_data);
/** After each pass. Sets `*is_settled` if no other is needed. */
bool builder_end_pass(struct runtime_builder *builder, const struct unit *units, bool *is_settled,
                      struct error *error);
