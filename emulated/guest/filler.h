/* Values for memory and registers that the guest has not written. Zeros would hide mistakes. */
#pragma once

#include "support/random.h"

/** The top 16 bits, which make filler easy to spot in a report. */
enum filler {
    FILLER_STACK = 0x5ad1,
    FILLER_REGISTER = 0x5eed,
};

/** Never a mapped address, even with the bits of a signature cleared. */
static inline uint64_t filler_word(enum filler kind, uint64_t seed)
{
    return (uint64_t)kind << 48 | 1UL << 47 | mix_bits(seed) >> 17;
}
