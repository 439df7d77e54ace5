/* EHABI's unwind opcodes, restated as a row of DWARF's rules. */
#pragma once

#include "support/arena.h"
#include "tables/dwarf/cfi.h"
#include "tables/dwarf/cursor.h"

/**
 * Fills in the rules of a row that has its `abi`; they lie in `arena`. Gives CFI_NO_FDE if the
 * opcodes refuse to unwind, and CFI_MALFORMED if one is spare or cut short.
 */
enum cfi_lookup ehabi_read_opcodes(struct dwarf_cursor opcodes, struct arena *arena,
                                   struct cfi_row *row);

/** The register from which such a row finds its frame. */
uint32_t ehabi_row_base(const struct cfi_row *row);
