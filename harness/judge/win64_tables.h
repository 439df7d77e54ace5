/* A PE module's unwind tables, as the judge reads them. */
#pragma once

#include "emulated/machine/memory.h"
#include "tables/win64.h"

/** The row for a frame whose pc is in `module`. A missing entry gives the implied row of a leaf. */
enum cfi_lookup win64_row(const struct module *module, const struct unwind_memory *memory,
                          uint64_t pc, bool interrupted, struct win64_row *row);

/** The module's bytes as its file has them, whether or not it is loaded. */
struct unwind_memory module_memory(const struct module *module);

/** Gives the range of the entry that covers `pc`. Returns false if none does. */
bool win64_function(const struct module *module, uint64_t pc, struct cfi_range *function);
