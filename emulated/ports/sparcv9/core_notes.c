/* The kernel's elf_gregset_t. */
#include "emulated/arch/core_notes.h"

#include "emulated/ports/sparcv9/sparcv9.h"
#include "support/alloc.h"

// %g0 to %i7, then tstate, tpc, tnpc and y.
static const uint32_t words[] = {
    0,  1,  2,  3,  4,  5,  6,  7,  8,           9,           10,       11,
    12, 13, 14, 15, 16, 17, 18, 19, 20,          21,          22,       23,
    24, 25, 26, 27, 28, 29, 30, 31, NO_REGISTER, NO_REGISTER, CORE_NPC, NO_REGISTER};

const struct arch_core_notes sparcv9_core_notes = {
    .words = words,
    .word_count = COUNT_OF(words),
    .pc_word = 33,
    .needs_openbsd_note = true,
};
