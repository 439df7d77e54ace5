/*
 * What each byte of the generator's input decides. Every decision has a byte of its own, at a
 * fixed place, and zero is always the plainest choice. Missing bytes are zero.
 */
#pragma once

#include "fuzz/generate/generate.h"
#include "support/alloc.h"

enum {
    MAIN_TREE_LIMIT = 8,
    HANDLER_LIMIT = 3,
    /** The innermost handler may have one callee. */
    MEMBER_LIMIT = MAIN_TREE_LIMIT + HANDLER_LIMIT + 1,
    LIBRARY_LIMIT = 2,
    GENE_VALUES = 256,
};

struct function_genes {
    uint8_t caller;
    uint8_t link;
    uint8_t second_caller;
    uint8_t shape;
    uint8_t size_class;
    uint8_t size;
    uint8_t saves;
    uint8_t save_set;
    uint8_t recurse;
    uint8_t unwind_info;
    /** For the shape to use as it likes. */
    uint8_t variant;
    uint8_t module;
    uint8_t segment;
    uint8_t stack;
};

struct code_shape_genes {
    uint8_t features[2];
    uint8_t amount;
};

struct module_genes {
    uint8_t kind;
    uint8_t address;
};

struct signal_genes {
    uint8_t landing;
    uint8_t function;
    uint8_t stack;
};

struct genes {
    uint8_t function_count;
    uint8_t order;
    uint8_t windows;
    uint8_t vector_length;
    uint8_t signing;
    uint8_t weak_tables;
    uint8_t libraries;
    uint8_t segments;
    uint8_t stacks;
    uint8_t overflow;
    /** The function that stops are in, where they are few. */
    uint8_t focus;
    uint8_t signal_count;
    uint8_t handler_calls;
    uint8_t trampoline;
    uint8_t walk_from;
    uint8_t program_address;
    struct module_genes modules[LIBRARY_LIMIT];
    struct signal_genes signals[HANDLER_LIMIT];
    /** Edits or unwind rules, as the mode says. */
    uint8_t damage[DAMAGE_INPUT_SIZE];
    struct function_genes functions[MEMBER_LIMIT];
    /** Which modules are PE files, for an unwinder that reads those. */
    uint8_t formats;
    /** Whether unwind rules are in other dialects, and in which. */
    uint8_t dialects;
    uint8_t dialect_words;
    /** Whether functions have the shapes that compilers give them, and which each has. */
    uint8_t code_shapes;
    struct code_shape_genes function_code_shapes[MEMBER_LIMIT];
    /** Whether a function has very many frames, neighbours or bytes. */
    uint8_t extreme;
    /** Whether none, some or all of the functions are in the second instruction set. */
    uint8_t modes;
};

_Static_assert(sizeof(struct genes) <= GENERATOR_INPUT_SIZE, "every gene must get a random byte");

/** True for the highest values, which leaves the low bits free to choose a detail. */
static inline bool one_in(unsigned odds, uint8_t gene)
{
    return gene >= GENE_VALUES - GENE_VALUES / odds;
}

#define PICK(array, gene) ((array)[(size_t)(gene) % COUNT_OF(array)])
