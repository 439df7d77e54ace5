/* EHABI's words of `unwind_info`. tables/ehabi/README.md explains them. */
#pragma once

#include <stdint.h>

enum ehabi_word {
    WORD_EHABI,
    /* The model. Of several the last counts. */
    WORD_EXTAB_PR0,
    WORD_EXTAB_PR1,
    WORD_EXTAB_PR2,
    WORD_GENERIC_PERSONALITY,
    /* The index. */
    WORD_MERGED_ENTRIES,
    WORD_SPLIT_ENTRIES,
    WORD_THUMB_BIT,
    WORD_REFUSING_ROOT,
    WORD_OPEN_ENDS,
    WORD_EMPTY_ENTRIES,
    /* The opcodes. */
    WORD_EXPLICIT_FINISH,
    WORD_IMPLICIT_FINISH,
    WORD_LONG_POPS,
    WORD_SINGLE_POPS,
    WORD_POP_PC,
    WORD_FSTMFDX,
    WORD_ULEB_VSP,
    WORD_SCRATCH_POPS,
    WORD_WMMX_POPS,
    WORD_PAC_POP,
    WORD_REPEATED_POPS,
    WORD_POPPED_BASE,
    WORD_PAST_FINISH,
    WORD_LONGEST_ENTRY,
    WORD_COUNT,
};

#define WORD(name) (UINT64_C(1) << WORD_##name)
#define WORD_RANGE(first, last) (2 * WORD(last) - WORD(first))
