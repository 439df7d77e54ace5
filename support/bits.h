/* Fields of an instruction word. */
#pragma once

#include <stdint.h>

/** `count` is from 1 to 31. */
static inline uint32_t unsigned_bits(uint32_t word, unsigned first, unsigned count)
{
    return word >> first & ((1U << count) - 1);
}

/** The same with its sign extended, to be added to an address. */
static inline uint64_t signed_bits(uint32_t word, unsigned first, unsigned count)
{
    uint64_t sign = 1UL << (count - 1);
    return (unsigned_bits(word, first, count) ^ sign) - sign;
}
