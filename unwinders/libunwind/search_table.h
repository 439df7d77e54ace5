/* The sorted table of FDEs that libunwind's remote interface wants from its user. */
#pragma once

#include <truestack.h>

/** As in .eh_frame_hdr: a function's start and its FDE, both relative to the table's base. */
struct search_entry {
    int32_t start;
    int32_t fde;
};

struct search_table {
    const struct truestack_module *module;
    uint64_t base;
    /** Where libunwind is to read the entries. */
    uint64_t address;
    /** 0 if the module has no FDEs. */
    size_t count;
    /** The entries if they are not in the guest, else NULL. */
    struct search_entry *supplied;
    bool big_endian;
    uint32_t word_size;
};

/** Finds the table in .eh_frame_hdr. Programs from `gcc -static` have none, so it makes one. */
void search_table_init(struct search_table *table, const struct truestack_target *target,
                       const struct truestack_module *module);
void search_table_deinit(struct search_table *table);

/** Reads an aligned word of a supplied table. Returns false if `address` is not in one. */
static inline bool search_table_read(const struct search_table *table, uint64_t address,
                                     uint64_t *word)
{
    uint64_t index = (address - table->address) / sizeof(struct search_entry);
    if (!table->supplied || index >= table->count)
        return false;
    uint64_t start = (uint32_t)table->supplied[index].start;
    uint64_t fde = (uint32_t)table->supplied[index].fde;
    *word = table->word_size == sizeof(int32_t)
                ? (address % sizeof(struct search_entry) ? fde : start)
            : table->big_endian ? start << 32 | fde
                                : fde << 32 | start;
    return true;
}
