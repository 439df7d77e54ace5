/* Recognising an AArch64 instruction by its bits. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    REGISTER_FIELD = 0x1f,
    ZERO_REGISTER = 31,
};

struct pattern {
    uint32_t mask;
    uint32_t bits;
};

static inline bool matches(uint32_t word, struct pattern pattern)
{
    return (word & pattern.mask) == pattern.bits;
}
