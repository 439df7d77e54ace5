/* Running call frame instructions (DWARF 5, section 6.4.2). */
#pragma once

#include "support/arena.h"
#include "tables/dwarf/entry.h"

/** Builds the FDE's row for `pc` in `arena`. Returns NULL if its instructions are malformed. */
const struct cfi_row *dwarf_build_row(struct arena *arena, const struct dwarf_source *source,
                                      const struct dwarf_fde *fde, uint64_t pc);
