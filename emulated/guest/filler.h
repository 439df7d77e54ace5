/* Values for memory and registers that the guest has not written. Zeros would hide mistakes. */
#pragma once

#include "emulated/arch/arch.h"
#include "support/random.h"

/** The top 16 bits of a 64-bit word, which make filler easy to spot in a report. */
enum filler {
    FILLER_STACK = 0x5ad1,
    FILLER_REGISTER = 0x5eed,
};

/** Never a mapped address, even with the bits of a signature cleared. */
static inline uint64_t filler_word(const struct arch *arch, enum filler kind, uint64_t seed)
{
    // Linux keeps the top quarter of 32 bits for itself.
    if (arch->word_size == sizeof(uint32_t))
        return (uint64_t)(kind & UINT8_MAX) << 24 | mix_bits(seed) >> 40;
    return (uint64_t)kind << 48 | 1UL << 47 | mix_bits(seed) >> 17;
}
