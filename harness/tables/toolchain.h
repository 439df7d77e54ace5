/* The code in a module that its toolchain put there, and for which toolchains write no tables. */
#pragma once

#include "harness/tables/code_index.h"
#include "harness/terms/terms.h"

/** Looks through the modules that are new, so that each child need not. */
void toolchain_prepare(struct code_index *code_index);

/** Whether the frame is in such code, and in which, for an unwinder that `reads` those tables. */
bool toolchain_part_of(struct code_index *code_index, const struct memory_map *map,
                       const struct true_frame *frame, uint32_t reads, enum toolchain_part *part);

/**
 * Whether it is start-up code that shares the entry point's table, which calls it outermost. On
 * AArch64, glibc's jump to main() is.
 */
bool toolchain_shares_entry_table(struct code_index *code_index, const struct memory_map *map,
                                  const struct true_frame *frame);
