/*
 * The tools with which a runtime writes its modules.
 *
 * The modules are written again and again, until every value that has a name stays the same. So
 * code and tables may use any address or size, from any module, before it is known: it reads as 0
 * in the first pass. The hooks must not fail, and must write the same for the same values.
 *
 * `workshop->code` takes the instructions of an architecture's mnemonics.h, and data is added to
 * its `text` too. Function i has label i. `code->arch->frames->call` reaches it from any module.
 * A runtime's code may use every register that the native convention lets a callee change.
 */
#pragma once

#include "emulated/image/image.h"
#include "emulated/runtimes/runtime.h"
#include "emulated/synth/unit.h"
#include "support/map.h"

struct workshop {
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
static inline const struct function *workshop_function(const struct workshop *workshop,
                                                       size_t position)
{
    return &workshop->plan->program->functions[position];
}

/** The position of the function that function `position` calls in its call number `call`. */
static inline size_t workshop_callee(const struct workshop *workshop, size_t position, size_t call)
{
    return workshop->plan->graph.callees[position][call];
}

/* Routines do not nest. One of KIND_NATIVE gets an FDE, from the rules that it states. */

/** Begins function `position` here, and places its label. */
void workshop_begin_function(struct workshop *workshop, size_t position);
/** Begins code that no function stands for. `name` must live as long as the arena. */
void workshop_begin_routine(struct workshop *workshop, const char *name, enum frame_kind kind);
/** `f.body` is what lies between these two. Without them it is the whole routine. */
void workshop_begin_body(struct workshop *workshop);
void workshop_end_body(struct workshop *workshop);
void workshop_end_routine(struct workshop *workshop);

/** `position` holds from the next instruction on. Its `start` is filled in. */
void workshop_mark(struct workshop *workshop, struct code_position position);

/* Names are made as by printf. They belong to the builder, and do not reach the guest. */

__attribute__((format(printf, 3, 4))) void workshop_set(struct workshop *workshop, uint64_t value,
                                                        const char *format, ...);
/** Sets the name to the address of the next byte. */
__attribute__((format(printf, 2, 3))) void workshop_place(struct workshop *workshop,
                                                          const char *format, ...);
__attribute__((format(printf, 2, 3))) uint64_t workshop_get(const struct workshop *workshop,
                                                            const char *format, ...);
/** The address of any function, native ones too. */
uint64_t workshop_entry(const struct workshop *workshop, size_t position);

/** Makes a symbol, for walkers and `damage`, of the bytes from `start` to here, and sets `name`. */
void workshop_export(struct workshop *workshop, const char *name, uint64_t start);

/* For the builder. */

/** `plan` may be without a runtime; then the rest do nothing. */
void workshop_init(struct workshop *workshop, struct plan *plan, struct arena *arena);
void workshop_deinit(struct workshop *workshop);
/** After the other stacks are placed. */
bool workshop_add_side_stack(struct workshop *workshop, struct image *image, struct error *error);
bool workshop_owns(const struct workshop *workshop, size_t module);
/** Adds to the open section of a unit, if that is one of the runtime's. */
void workshop_fill(struct workshop *workshop, struct unit *unit, bool is_data);
/** After each pass. Sets `*is_settled` if no other is needed. */
bool workshop_end_pass(struct workshop *workshop, const struct unit *units, bool *is_settled,
                       struct error *error);
