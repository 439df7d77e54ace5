/* What the harness can say about a code address: its function, and its unwind rules. */
#pragma once

#include "emulated/truth/snapshot.h"
#include "harness/tables/table_format.h"
#include "support/printable.h"

/** What an unwinder has called one activation of a function. */
struct identity {
    uint64_t activation;
    uint64_t value;
};

struct module_tables {
    bool is_open;
    /** By format: what its open() gave, or NULL if the module cannot have it, and its needs. */
    void *tables[TABLE_FORMAT_LIMIT];
    uint32_t needs[TABLE_FORMAT_LIMIT];
};

struct code_index {
    /** By depth, as this process's unwinder gave them at earlier stops. */
    VECTOR(struct identity) identities;
    const struct image *image;
    struct unwind_abi abi;
    /** The registers that there are, and those of them that no instruction changes. */
    struct unwind_set named_registers;
    struct unwind_set constant_registers;
    /** By module. It grows with the image, and each is opened when first needed. */
    VECTOR(struct module_tables) modules;
    size_t prepared_count;
    struct table_row last_row;
    /** By module, what toolchain.c has found in it, which lies in `arena`. */
    struct map toolchain_code;
    struct arena arena;
};

/** `code_index` must not move afterwards. */
void code_index_init(struct code_index *code_index, const struct image *image);
void code_index_deinit(struct code_index *code_index);

/** Reads and sorts the tables of the modules that are new, so that no later fork has to. */
void code_index_prepare(struct code_index *code_index);

/** Asks the tables that an unwinder sees, given `reads`. `module` may be NULL. */
enum cfi_lookup code_index_find(struct code_index *code_index, const struct module *module,
                                uint32_t reads, struct table_query query, struct table_row *found);

/** The row in force at `pc`. On CFI_FOUND, the code index owns `*row` until the next call. */
enum cfi_lookup code_index_row(struct code_index *code_index, const struct memory_map *map,
                               uint64_t pc, uint32_t reads, const struct cfi_row **row);

struct function_id {
    uint64_t start;
    /** Equal to `start` if it is not known. */
    uint64_t end;
    /** NULL if it has no symbol. */
    const char *symbol;
    /** May be NULL. */
    const struct module *module;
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

/** The printable symbol, or "sub_4012f0". In a library that is "sub_2724a.libc", by its file. */
struct name_text function_name(const struct function_id *function);
/** "f+0x4". */
struct name_text function_offset(const struct function_id *function, uint64_t pc);
