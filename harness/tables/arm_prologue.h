/* Where an ARM or Thumb function builds its frame, as its code shows. See tables/ehabi/README.md.
 */
#pragma once

#include "emulated/image/module_code.h"

enum {
    /** Shrink-wrapping may give a function several. */
    PROLOGUE_LIMIT = 8
};

struct arm_prologues {
    /** Each from its first instruction that lowers the sp to its last that adds to the frame. */
    struct code_range ranges[PROLOGUE_LIMIT];
    size_t count;
    /** The least distance from the caller's sp to the sp after any of them. */
    uint32_t depth;
    /** The same for the frame pointer. 0 if it is not set from the sp. */
    uint32_t fp_depth;
};

/**
 * Follows the branches from `entry`, a pointer with its mode, within `limits`. `fp` is the register
 * to be taken for the frame pointer, or the sp for none.
 */
struct arm_prologues arm_prologues_of(const struct module *module, uint64_t entry,
                                      struct code_range limits, uint32_t fp);
