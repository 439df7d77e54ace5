/* A copy of some of the guest's code, for matching instructions. */
#pragma once

#include "hotspot/guest.h"
#include "support/endian.h"

#include <string.h>

enum {
    /** Enough for the prologue of any blob or codelet, and for most adapters whole. */
    HS_EXCERPT_LIMIT = 1024,
    /** Zeroes follow the copy, so a matcher may look this far past a byte that is in it. */
    HS_EXCERPT_SLACK = 16,
    HS_INSTRUCTION_SIZE = 4,
};

struct hs_excerpt {
    uint64_t start;
    size_t size;
    bool big_endian;
    uint8_t bytes[HS_EXCERPT_LIMIT + HS_EXCERPT_SLACK];
};

/** Copies as much from `start` to `end` as fits. */
static inline void hs_read_excerpt(struct hs_guest *guest, struct hs_excerpt *code, uint64_t start,
                                   uint64_t end)
{
    uint64_t size = start < end ? end - start : 0;
    code->start = start;
    code->size = size < HS_EXCERPT_LIMIT ? size : HS_EXCERPT_LIMIT;
    code->big_endian = guest->host->target->big_endian;
    if (code->size)
        hs_read_bytes(guest, start, code->bytes, code->size);
    memset(code->bytes + code->size, 0, HS_EXCERPT_SLACK);
}

static inline bool hs_excerpt_has(const struct hs_excerpt *code, uint64_t address, size_t size)
{
    return size <= code->size && address - code->start <= code->size - size;
}

static inline const uint8_t *hs_excerpt_at(const struct hs_excerpt *code, uint64_t address)
{
    return code->bytes + (address - code->start);
}

/* The rest is for architectures whose instructions are all one size. */

/** 0, which is no instruction, outside the excerpt. */
static inline uint32_t hs_instruction_at(const struct hs_excerpt *code, uint64_t address)
{
    if (!hs_excerpt_has(code, address, HS_INSTRUCTION_SIZE))
        return 0;
    return (uint32_t)load_word(hs_excerpt_at(code, address), HS_INSTRUCTION_SIZE, code->big_endian);
}

/** The first instruction from `address` on whose bits under `mask` are `wanted`, or UINT64_MAX. */
static inline uint64_t hs_find_instruction(const struct hs_excerpt *code, uint64_t address,
                                           uint32_t wanted, uint32_t mask)
{
    for (; hs_excerpt_has(code, address, HS_INSTRUCTION_SIZE); address += HS_INSTRUCTION_SIZE) {
        if ((hs_instruction_at(code, address) & mask) == wanted)
            return address;
    }
    return UINT64_MAX;
}
