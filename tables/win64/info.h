/* Reading RUNTIME_FUNCTION and UNWIND_INFO. */
#pragma once

#include "tables/win64/rows.h"

/** The processor's numbers, which unwind codes use. */
enum {
    WIN64_RSP = 4,
    WIN64_R8 = 8,
};

enum {
    WIN64_ENTRY_SIZE = 12,
    WIN64_CHAIN_LIMIT = 32,
    WIN64_SLOT_LIMIT = 256,
};

enum win64_operation {
    UWOP_PUSH_NONVOL,
    UWOP_ALLOC_LARGE,
    UWOP_ALLOC_SMALL,
    UWOP_SET_FPREG,
    UWOP_SAVE_NONVOL,
    UWOP_SAVE_NONVOL_FAR,
    UWOP_EPILOG,
    UWOP_SPARE_CODE,
    UWOP_SAVE_XMM128,
    UWOP_SAVE_XMM128_FAR,
    UWOP_PUSH_MACHFRAME,
};

/** Where a table is read from. */
struct win64_source {
    const struct win64_table *table;
    const struct unwind_memory *memory;
};

struct win64_info {
    struct win64_entry entry;
    uint8_t version;
    uint8_t prolog_size;
    /** 0 for none. */
    uint8_t frame_register;
    uint32_t frame_offset;
    bool is_chained;
    struct win64_entry parent;
    size_t slot_count;
    uint16_t slots[WIN64_SLOT_LIMIT];
};

/** One operation, of one to three slots. */
struct win64_code {
    /** From the start of the function to just past the instruction. */
    uint8_t prolog_offset;
    enum win64_operation operation;
    /** The slot's last four bits: most often a register. */
    uint8_t detail;
    /** The size of an allocation or the offset of a save, in bytes. */
    uint32_t amount;
};

/** Fails unless every code is valid, so that win64_next_code() cannot. */
bool win64_read_info(const struct win64_source *source, struct win64_entry entry,
                     struct win64_info *info);

/** Gives the code at `*slot` and moves past it. Returns false at the end. */
bool win64_next_code(const struct win64_info *info, size_t *slot, struct win64_code *code);

/** Follows the chain from `*entry` to the entry that has the function's prolog. */
bool win64_find_primary(const struct win64_source *source, struct win64_entry *entry);
