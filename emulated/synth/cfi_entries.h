/* The CIEs and FDEs of .eh_frame or .debug_frame, each in the dialect of its routine. */
#pragma once

#include "emulated/synth/unit.h"

struct cie {
    enum fde_kind kind;
    /** Only the words that bear on a CIE. */
    uint64_t dialect;
    size_t offset;
};

/** One section while it is being written. Free `cies` afterwards. */
struct cfi_entries {
    const struct unit *unit;
    struct bytes *out;
    /** The address of a word that points to the personality routine. */
    uint64_t exception_data;
    VECTOR(struct cie) cies;
};

/** Adds the CIE, unless the section has it. Returns its offset. */
size_t cfi_entries_add_cie(struct cfi_entries *entries, enum fde_kind kind, uint64_t dialect);
/** Adds the routine's FDE, and before that its CIE if need be. Returns the FDE's offset. */
size_t cfi_entries_add_fde(struct cfi_entries *entries, const struct routine *routine);

/** The routine whose FDE has this place among all of the unit's. */
const struct routine *routine_in_fde_order(const struct unit *unit, size_t index);

/** Adds .debug_frame, if a routine's dialect asks for it. */
void debug_frame_write(struct unit *unit);
