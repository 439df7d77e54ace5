/* Repeatable pseudo-random words. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/** A bijection that spreads every input bit over the output (SplitMix64's finaliser). */
static inline uint64_t mix_bits(uint64_t word)
{
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
    word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
    return word ^ (word >> 31);
}

/** Folds one word of text into `hash`. Baselines store the result, so it must not change. */
static inline uint64_t mix_text(uint64_t hash, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = mix_bits(hash ^ (uint8_t)text[i]);
    return mix_bits(hash);
}

static inline uint64_t mix_string(uint64_t hash, const char *text)
{
    return mix_text(hash, text, strlen(text));
}

static inline uint64_t next_random(uint64_t *state)
{
    return mix_bits(*state += 0x9e3779b97f4a7c15);
}
