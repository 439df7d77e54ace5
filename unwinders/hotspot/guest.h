/*
 * Reading the guest. The first failure sticks, and every read after it gives zero, so a chain of
 * reads needs one check, at its end.
 */
#pragma once

#include "support/endian.h"

#include <truestack.h>

struct hs_guest {
    struct truestack_walk *host;
    /** From JDK 20 on, a compressed number avoids the byte 0. */
    bool avoids_zeros;
    bool has_failed;
    char failure[160];
};

/** Notes why the walk cannot go on, unless a reason is noted already. */
__attribute__((format(printf, 2, 3))) void hs_fail(struct hs_guest *guest, const char *format, ...);

/** The same for a read, whose buffer it zeroes. */
void hs_fail_to_read(struct hs_guest *guest, uint64_t address, void *buffer, size_t length);

static inline void hs_read_bytes(struct hs_guest *guest, uint64_t address, void *buffer,
                                 size_t length)
{
    if (guest->has_failed || !guest->host->read(guest->host, address, buffer, length))
        hs_fail_to_read(guest, address, buffer, length);
}

/** An unsigned number of 1 to 8 bytes. */
static inline uint64_t hs_read(struct hs_guest *guest, uint64_t address, size_t size)
{
    uint8_t bytes[sizeof(uint64_t)];
    hs_read_bytes(guest, address, bytes, size);
    return load_word(bytes, size, guest->host->target->big_endian);
}

/** A C string, cut short to fit `buffer`. */
void hs_read_string(struct hs_guest *guest, uint64_t address, char *buffer, size_t size);

static inline uint64_t hs_word(struct hs_guest *guest, uint64_t address)
{
    return hs_read(guest, address, sizeof(uint64_t));
}

static inline int32_t hs_int(struct hs_guest *guest, uint64_t address)
{
    return (int32_t)hs_read(guest, address, sizeof(int32_t));
}

static inline uint16_t hs_short(struct hs_guest *guest, uint64_t address)
{
    return (uint16_t)hs_read(guest, address, sizeof(uint16_t));
}

/** Reads a number of a CompressedStream, and moves `*cursor` past it. */
uint32_t hs_read_compressed(struct hs_guest *guest, uint64_t *cursor);
