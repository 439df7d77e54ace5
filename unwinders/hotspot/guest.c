#include "hotspot/guest.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    /** Strings are read in aligned pieces of this size, which never cross into another page. */
    STRING_PIECE = 16,
    /** A compressed number is in base 64, and ends at the first byte below 192, or at the fifth. */
    COMPRESSED_DIGIT_BITS = 6,
    COMPRESSED_CONTINUES = 192,
    COMPRESSED_SIZE_LIMIT = 5,
};

void hs_fail(struct hs_guest *guest, const char *format, ...)
{
    if (guest->has_failed)
        return;
    guest->has_failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(guest->failure, sizeof(guest->failure), format, arguments);
    va_end(arguments);
}

void hs_fail_to_read(struct hs_guest *guest, uint64_t address, void *buffer, size_t length)
{
    hs_fail(guest, "cannot read 0x%" PRIx64, address);
    memset(buffer, 0, length);
}

void hs_read_string(struct hs_guest *guest, uint64_t address, char *buffer, size_t size)
{
    for (size_t piece; size; address += piece, buffer += piece, size -= piece) {
        piece = STRING_PIECE - address % STRING_PIECE;
        piece = piece < size ? piece : size;
        hs_read_bytes(guest, address, buffer, piece);
        if (memchr(buffer, '\0', piece))
            return;
    }
    buffer[-1] = '\0';
}

uint32_t hs_read_compressed(struct hs_guest *guest, uint64_t *cursor)
{
    uint32_t value = 0;
    for (unsigned i = 0; i < COMPRESSED_SIZE_LIMIT; i++) {
        uint32_t byte = (uint32_t)hs_read(guest, (*cursor)++, 1);
        value += (byte - guest->avoids_zeros) << (i * COMPRESSED_DIGIT_BITS);
        if (byte < COMPRESSED_CONTINUES)
            break;
    }
    return value;
}
