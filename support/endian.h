/* Guest words of 1 to 8 bytes, in either byte order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the host must be little-endian");

static inline uint64_t load_word(const void *bytes, size_t size, bool big_endian)
{
    uint64_t word = 0;
    uint32_t half = 0;
    // Sizes that are constant need no call, and no wait for a narrower store.
    if (size == sizeof word)
        memcpy(&word, bytes, sizeof word);
    else if (size == sizeof half)
        word = *(uint32_t *)memcpy(&half, bytes, sizeof half);
    else
        for (size_t i = 0; i < size; i++)
            word |= (uint64_t)((const uint8_t *)bytes)[i] << 8 * i;
    return big_endian ? __builtin_bswap64(word) >> (64 - 8 * size) : word;
}

static inline void store_word(void *bytes, size_t size, bool big_endian, uint64_t word)
{
    if (big_endian)
        word = __builtin_bswap64(word << (64 - 8 * size));
    memcpy(bytes, &word, size);
}
