/* What the guest in stores.c and the test that watches it agree on. */
#pragma once

#include <stdint.h>

enum {
    PAGE = 4096,
    BUFFER_SIZE = 1024,
    STORES_IN_A_ROUND = 8,
    ROUNDS = 5,
};

#define DIGEST_FACTOR 0x9e3779b97f4a7c15

static inline uint64_t digest_of(const volatile unsigned char *buffer)
{
    uint64_t digest = 0;
    for (int i = 0; i < BUFFER_SIZE; i++)
        digest = (digest + buffer[i]) * DIGEST_FACTOR;
    return digest;
}
