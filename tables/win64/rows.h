/*
 * Windows x64 unwind tables: what they say at a pc, restated as a row that cfi_step() applies.
 * Tables and code are read from the guest, because generated code has no file. Safe on any bytes.
 */
#pragma once

#include "tables/dwarf/step.h"

enum {
    /** The DWARF numbers of xmm0, and of the first vector register that a call preserves. */
    WIN64_XMM0 = 17,
    WIN64_XMM6 = 23,
    WIN64_SAVED_VECTOR_COUNT = 10,
    /** Frames and rows hold the upper halves of xmm6 to xmm15 under numbers DWARF leaves free. */
    WIN64_XMM6_HIGH = 86,
    /** The general registers, the return address, all vectors, and those halves. */
    WIN64_RULE_LIMIT = 16 + 1 + 16 + WIN64_SAVED_VECTOR_COUNT,
    WIN64_EXPRESSION_SIZE = 12,
};

extern const struct unwind_abi win64_abi;

/** A sorted array of RUNTIME_FUNCTION in the guest, whose offsets count from `base`. */
struct win64_table {
    uint64_t base;
    uint64_t address;
    uint64_t count;
};

/** A RUNTIME_FUNCTION. */
struct win64_entry {
    uint32_t begin;
    uint32_t end;
    uint32_t info;
};

/** A row with the storage that it points into, so it must not be copied. */
struct win64_row {
    struct cfi_row row;
    struct cfi_rule rules[WIN64_RULE_LIMIT];
    uint8_t expressions[WIN64_RULE_LIMIT + 1][WIN64_EXPRESSION_SIZE];
};

/** In all of these, CFI_MALFORMED also stands for memory that cannot be read. */
enum cfi_lookup win64_find_entry(const struct win64_table *table,
                                 const struct unwind_memory *memory, uint64_t pc,
                                 struct win64_entry *entry);

/** `pc` is exact or a resume address. Only a frame that was interrupted can be in an epilog. */
enum cfi_lookup win64_entry_row(const struct win64_table *table, const struct unwind_memory *memory,
                                struct win64_entry entry, uint64_t pc, bool may_be_in_epilog,
                                struct win64_row *row);

/** All three together. Where no entry covers the frame, the row's `is_implied` is set. */
enum cfi_lookup win64_frame_row(const struct win64_table *table, const struct unwind_memory *memory,
                                uint64_t pc, bool interrupted, struct win64_row *row);
