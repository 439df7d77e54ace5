/* What the harness can say about a code address: its function, and its unwind rules. */
#pragma once

#include "emulated/record/snapshot.h"
#include "tables/win64.h"
#include "truestack.h"

enum {
    DWARF_TABLES = TRUESTACK_READS_EH_FRAME | TRUESTACK_READS_DEBUG_FRAME,
    ALL_TABLES = DWARF_TABLES | TRUESTACK_READS_WINDOWS_TABLES | TRUESTACK_READS_ZSTD |
                 TRUESTACK_READS_DEBUG_FILES,
    NAME_SIZE = 256,
};

/** What an unwinder has called one activation of a function. */
struct identity {
    uint64_t activation;
    uint64_t value;
};

struct code_index {
    /** By depth, as this process's unwinder gave them at earlier stops. */
    VECTOR(struct identity) identities;
    const struct image *image;
    struct unwind_abi abi;
    /** For each module, one for each set of truestack_metadata. Made when first needed. */
    struct cfi_table *(*tables)[ALL_TABLES + 1];
    struct win64_row win64_row;
};

/** `code_index` must not move afterwards. */
void code_index_init(struct code_index *code_index, const struct image *image);
void code_index_deinit(struct code_index *code_index);

/** The tables of `module` that an unwinder sees, given `reads`, a set of truestack_metadata. */
struct cfi_table *code_index_tables(struct code_index *code_index, const struct module *module,
                                    uint32_t reads);

/** The row in force at `pc`. On CFI_FOUND, the code index owns `*row` until the next call. */
enum cfi_lookup code_index_row(struct code_index *code_index, const struct memory_map *map,
                               uint64_t pc, uint32_t reads, const struct cfi_row **row);

struct function_id {
    uint64_t start;
    /** Equal to `start` if it is not known. */
    uint64_t end;
    /** NULL if it has no symbol. */
    const char *symbol;
};

/** The range of the table's entry that covers `pc`. Returns false if none does. */
bool code_index_table_range(struct code_index *code_index, const struct module *module, uint64_t pc,
                            struct cfi_range *range);

/** By symbol or else by unwind table. Returns false if neither covers `pc`. */
bool code_index_function_at(struct code_index *code_index, const struct memory_map *map,
                            uint64_t pc, struct function_id *function);

/** An address inside the instruction that the frame is at, or is waiting in. */
uint64_t frame_code_address(const struct true_frame *frame);

/** Falls back on how execution got there, so it never names a neighbour. */
struct function_id code_index_function_of(struct code_index *code_index,
                                          const struct memory_map *map,
                                          const struct true_frame *frame);

struct name_text {
    char text[NAME_SIZE];
};

/** A name may be any bytes. This cuts it to size, and replaces control characters. */
struct name_text printable_name(const char *name);
/** The printable symbol, or "sub_4012f0". */
struct name_text function_name(const struct function_id *function);
/** "f+0x4". */
struct name_text function_offset(const struct function_id *function, uint64_t pc);
