/*
 * Side tables for a runtime whose own are objects with no fixed layout: a record for each routine,
 * with its methods, their variables, and where those are at each point. README.md has
 * the format. The runtime's state must be a `struct code_table`.
 */
#pragma once

#include "emulated/synth/runtime_builder.h"

enum {
    NO_LOCATION = -1
};

/** A range of a routine's code for which the tables give all scopes and locals. */
struct code_point {
    uint32_t start;
    uint32_t end;
    int32_t bci;
};

/** It is the `details` of its routine's note. */
struct code_record {
    /** NULL for glue. */
    const struct function *function;
    size_t position;
    uint64_t start;
    uint64_t end;
    /** Its scopes, innermost first. The runtime places their live locals. */
    struct logical_frame *frames;
    /** For each of those locals, its bit in the reference map, or NO_LOCATION. */
    int32_t *locations[INLINED_LIMIT + 1];
    /** Counts the methods of the records before it. */
    size_t first_method;
    struct code_point *points;
    size_t point_count;

    /* These mean what the runtime says. */
    uint32_t kind;
    uint32_t frame_size;
    uint32_t arguments_size;
    uint32_t locals_size;
    /** Where its own prologue begins, where the frame has its size, and where it is filled in. */
    uint32_t prologue_offset;
    uint32_t built_offset;
    uint32_t filled_offset;
};

struct code_table {
    /** In order of address. There is room for each function, glue for each, and one more. */
    struct code_record *records;
    size_t count;
    size_t method_count;
};

/* These take the place of builder_begin_function() and its kin. */

struct code_record *code_table_begin_function(struct runtime_builder *builder, size_t position,
                                              uint32_t kind);
struct code_record *code_table_begin_glue(struct runtime_builder *builder, const char *name,
                                          uint32_t kind);
void code_table_end(struct runtime_builder *builder, struct code_record *record);

/** Of the next instruction. */
static inline uint32_t code_table_offset(const struct runtime_builder *builder,
                                         const struct code_record *record)
{
    return (uint32_t)(code_address(builder->code) - record->start);
}

/** Covers the code from `start` up to here. There is room for one at each call, or for one. */
void code_table_add_point(const struct runtime_builder *builder, struct code_record *record,
                          uint32_t start, int32_t bci);

/** Marks `position`, with every scope and local; or, at NO_BCI, with the bare outermost method. */
void code_table_mark(struct runtime_builder *builder, const struct code_record *record, int32_t bci,
                     struct code_position position);

/** The address of the record for function `position`'s own method. */
uint64_t code_table_method(const struct runtime_builder *builder, size_t position);

/** Adds the tables to the data, as the symbols `maps` and `codeTable`. */
void code_table_write(struct runtime_builder *builder);
