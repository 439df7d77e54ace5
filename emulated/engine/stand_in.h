/* What all stand-ins share. A stand-in does an instruction's work where Unicorn would err. */
#pragma once

#include "emulated/engine/engine.h"

/* These make the instruction fault, and return false, if the guest may not reach the bytes. */
bool stand_in_load(struct engine *engine, uint64_t address, void *bytes, size_t size);
bool stand_in_store(struct engine *engine, uint64_t address, const void *bytes, size_t size);

/** Unless the instruction has faulted, the guest goes on after it, and Unicorn never runs it. */
void stand_in_finish(struct engine *engine);

/** Traps, and returns false, unless `address` is a multiple of `size`. */
bool stand_in_is_aligned(struct engine *engine, uint64_t address, size_t size, uint32_t trap);

struct atomic_extreme {
    uint64_t address;
    size_t size;
    uint64_t operand;
    bool is_signed;
    bool is_maximum;
};

/** An atomic minimum or maximum. Unicorn compares all 64 bits, whatever the size. */
bool stand_in_keep_extreme(struct engine *engine, struct atomic_extreme operation, uint64_t *old);

static inline uint64_t low_bits(uint64_t value, size_t count)
{
    return count >= 64 ? value : value & ((UINT64_C(1) << count) - 1);
}

static inline uint64_t sign_extend(uint64_t value, size_t bits)
{
    uint64_t sign = low_bits(UINT64_MAX, bits) / 2 + 1;
    return (low_bits(value, bits) ^ sign) - sign;
}
