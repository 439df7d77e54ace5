/* The memory that a system call's arguments point to. */
#pragma once

#include "emulated/engine/engine.h"

enum {
    /** The most words that one call of these can copy. */
    COPIED_WORD_LIMIT = 18
};

/* Most of the kernel's structures are whole words. These skip a null address, and succeed. */
bool copy_words_in(const struct engine *engine, uint64_t address, uint64_t *words, size_t count);
bool copy_words_out(struct engine *engine, uint64_t address, const uint64_t *words, size_t count);

/* The same for what has 64 bits on every architecture, such as a set of signals. */
bool copy_wide_in(const struct engine *engine, uint64_t address, uint64_t *words, size_t count);
bool copy_wide_out(struct engine *engine, uint64_t address, const uint64_t *words, size_t count);

/* These return `result`, or EFAULT. */
uint64_t give_bytes(struct engine *engine, uint64_t address, const void *bytes, size_t size,
                    uint64_t result);
uint64_t give_words(struct engine *engine, uint64_t address, const uint64_t *words, size_t count,
                    uint64_t result);
uint64_t give_wide(struct engine *engine, uint64_t address, const uint64_t *words, size_t count,
                   uint64_t result);
/** Returns 0 or EFAULT. */
uint64_t give_int(struct engine *engine, uint64_t address, uint32_t value);

/** The 64 bits that hold two ints, one after the other. */
static inline uint64_t word_of_ints(const struct arch *arch, uint32_t first, uint32_t second)
{
    return arch->big_endian ? (uint64_t)first << 32 | second : (uint64_t)second << 32 | first;
}

static inline uint32_t first_int(const struct arch *arch, uint64_t word)
{
    return (uint32_t)(arch->big_endian ? word >> 32 : word);
}
