/* An unwind rule as an emitter states it, whatever bytes it is later given. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum rule_kind {
    /** The CFA is `base` + `offset`. */
    RULE_CFA,
    /** It is the word stored there, plus `extra`. */
    RULE_CFA_STORED,
    /** It is `base` + `offset`, and a word more from byte `extra` on of each 16 bytes of code. */
    RULE_CFA_IN_PLT,
    /** It is `base` + `offset` + `extra` times the vector length in 64-bit granules. */
    RULE_CFA_SCALABLE,
    /** The caller's `reg` is stored at the CFA + `offset`. */
    RULE_OFFSET,
    /** It is stored at `base` + `offset`. */
    RULE_STORED,
    /** It is in `base`. */
    RULE_REGISTER,
    /** It is the CFA + `offset`. */
    RULE_VALUE,
    /** It has not changed, though the ABI would let it. */
    RULE_SAME_VALUE,
    /** It is as on entry. */
    RULE_RESTORE,
    RULE_UNDEFINED,
    RULE_NEGATE_RA_STATE,
    RULE_WINDOW_SAVE,
    /** Arguments of `offset` bytes are pushed. This is no part of a row's state. */
    RULE_ARGS_SIZE,
};

struct rule {
    enum rule_kind kind;
    uint32_t reg;
    uint32_t base;
    uint32_t extra;
    int64_t offset;
    /** It holds from here on. */
    uint64_t address;
    /** The rules before this one come back in the next row whose rules all have `brings_back`. */
    bool remembers;
    bool brings_back;
};

static inline bool rule_is_for_cfa(const struct rule *rule)
{
    return rule->kind <= RULE_CFA_SCALABLE;
}
