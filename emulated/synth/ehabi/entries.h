/* The entries of .ARM.exidx that one routine needs. */
#pragma once

#include "emulated/synth/unit.h"

enum ehabi_form {
    /** The opcodes, not yet padded. */
    EHABI_OPCODES,
    /** What an assembler put in the index's second word, or from there on in .ARM.extab. */
    EHABI_ASSEMBLED_INLINE,
    EHABI_ASSEMBLED_IN_EXTAB,
};

struct ehabi_entry {
    uint64_t start;
    /** A set of ehabi_word. Without WORD_EHABI it is EXIDX_CANTUNWIND. */
    uint64_t words;
    enum ehabi_form form;
    struct bytes opcodes;
};

/** Zero is a valid empty one. */
struct ehabi_entries {
    VECTOR(struct ehabi_entry) list;
};

/**
 * Adds an entry for the routine's body, and one more wherever the body's rules change. Returns
 * false if EHABI cannot describe it.
 */
bool ehabi_entries_add(struct ehabi_entries *entries, const struct unit *unit,
                       const struct routine *routine, uint64_t words);
void ehabi_entries_deinit(struct ehabi_entries *entries);

bool ehabi_entries_are_alike(const struct ehabi_entry *a, const struct ehabi_entry *b);
