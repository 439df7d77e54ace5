/* The reference walk over Jikes RVM's frames, and the seam where defects go in. */
#pragma once

#include <truestack.h>

enum jikes_defect {
    JIKES_SOUND,
    JIKES_IGNORES_INLINED_PARENTS,
    JIKES_ASSERTS_ON_TRAP,
    JIKES_TRUSTS_FIELD,
    JIKES_READS_WIDE_ID,
    JIKES_SHOWS_INVISIBLE,
    JIKES_KEEPS_CHILD_BCI,
    JIKES_TAKES_NEXT_BYTECODE,
    JIKES_READS_FIRST_SLOT,
    JIKES_IDENTIFIES_BY_SP,
    JIKES_COUNTS_LAST_KEPT,
};

/** The reference. A variant copies it, and replaces open() by a call to jikes_walker_open(). */
extern const struct truestack_unwinder jikes_unwinder;

/** A walk reports at most `limit` frames, which may be MANAGED_NO_LIMIT. */
const char *jikes_walker_open(const struct truestack_target *target, enum jikes_defect defect,
                              uint64_t limit, void **state);
