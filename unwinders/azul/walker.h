/* The reference walk over Azul's frames, and the seam where defects go in. */
#pragma once

#include <truestack.h>

enum azul_defect {
    AZUL_SOUND,
    AZUL_TAKES_NULL_FOR_PRIMITIVE,
    AZUL_NUMBERS_SECOND_SLOT,
    AZUL_CLASSIFIES_RAW_SLOT,
    AZUL_TAKES_NEGATIVE_FOR_REFERENCE,
    AZUL_INCLUDES_RANGE_END,
    AZUL_NUMBERS_AS_DWARF,
    AZUL_SIZES_EPILOGUE,
    AZUL_STOPS_AT_ENTRY,
};

/** The reference. A variant copies it, and replaces open() by a call to azul_walker_open(). */
extern const struct truestack_unwinder azul_unwinder;

/** A walk reports at most `limit` frames. */
const char *azul_walker_open(const struct truestack_target *target, enum azul_defect defect,
                             uint64_t limit, void **state);
