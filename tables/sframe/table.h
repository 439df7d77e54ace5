/* A module's .sframe: finding the row at a pc. Safe on any bytes. */
#pragma once

#include "tables/sframe/row.h"

/** Reads the index of functions. The section's bytes must outlive the table. */
struct sframe_table *sframe_table_create(const struct sframe_abi *abi, struct cfi_section section);
/** `table` may be NULL. */
void sframe_table_destroy(struct sframe_table *table);

/** CFI_WRONG_INDEX means that the FDEs are marked as sorted but are not, and a search missed. */
enum cfi_lookup sframe_table_row(const struct sframe_table *table, uint64_t pc,
                                 struct sframe_row *row);

/** Gives the range of the FDE that covers `pc`. Returns false if none does. */
bool sframe_table_function(const struct sframe_table *table, uint64_t pc,
                           struct cfi_range *function);
