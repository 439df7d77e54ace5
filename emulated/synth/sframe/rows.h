/* A routine's rules as SFrame rows. */
#pragma once

#include "emulated/synth/unit.h"
#include "tables/sframe/row.h"

/** One FDE. Each row's `function.start` is the address from which it holds. */
struct sframe_entry {
    struct cfi_range function;
    /** If not 0, its rows repeat after so many bytes. */
    uint8_t block_size;
    VECTOR(struct sframe_row) rows;
};

/** The second is empty unless the routine is a PLT, whose entries have an FDE of their own. */
struct sframe_entries {
    struct sframe_entry items[2];
};

/** Returns false if no version can say what the rules do. Deinit `entries` either way. */
bool sframe_entries_init(struct sframe_entries *entries, const struct unit *unit,
                         const struct routine *routine);
void sframe_entries_deinit(struct sframe_entries *entries);

/** Says each row again, every `step` bytes, for as long as version 3 could count them. */
void sframe_entry_repeat_rows(struct sframe_entry *entry, uint32_t step);

/** Whether only a flexible FDE can have the row. */
bool sframe_row_needs_flexible(const struct sframe_abi *abi, const struct sframe_row *row);
