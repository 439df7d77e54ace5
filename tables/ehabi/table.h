/* .ARM.exidx and .ARM.extab: finding the rules at a pc. Safe on any bytes. */
#pragma once

#include "tables/dwarf/cfi.h"

/** `entries` is .ARM.extab. The sections' bytes and `abi` must outlive the table. */
struct ehabi_table *ehabi_table_create(const struct unwind_abi *abi, struct cfi_section index,
                                       struct cfi_section entries);
void ehabi_table_destroy(struct ehabi_table *table);

/**
 * As cfi_table_row(). The row holds in a function's body. Its `function` reaches to the next entry,
 * and so may span several functions.
 *
 * With CFI_NO_FDE, `*row` is NULL unless an entry says that the code cannot be unwound. Then it is
 * an implied row with no return address, since that is also how the outermost frame is marked.
 */
enum cfi_lookup ehabi_table_row(struct ehabi_table *table, uint64_t pc, const struct cfi_row **row);

/** The part of a loaded `segment` that serves as .ARM.extab, which nothing but the index leads to.
 */
struct cfi_section ehabi_entries_in(struct cfi_section segment, struct cfi_section index);
