#include "tables/dwarf/cursor.h"

#include "support/endian.h"

enum {
    LEB_MORE = 0x80,
    LEB_DIGIT = 0x7f,
    LEB_DIGIT_BITS = 7,
    /** Ten bytes hold any value; the rest allows for padding. */
    LEB_BYTE_LIMIT = 16,
};

void dwarf_fail(struct dwarf_cursor *cursor)
{
    cursor->failed = true;
    cursor->next = cursor->end;
}

struct dwarf_cursor dwarf_take(struct dwarf_cursor *cursor, uint64_t size)
{
    if (size > dwarf_remaining(cursor)) {
        dwarf_fail(cursor);
        return *cursor;
    }
    struct dwarf_cursor part = *cursor;
    cursor->next += size;
    part.end = cursor->next;
    return part;
}

uint64_t dwarf_unsigned(struct dwarf_cursor *cursor, size_t size)
{
    struct dwarf_cursor part = dwarf_take(cursor, size);
    return part.failed ? 0 : load_word(part.next, size, part.big_endian);
}

static uint64_t sign_extend(uint64_t value, size_t bits)
{
    uint64_t sign = bits ? UINT64_C(1) << (bits - 1) : 0;
    return (value ^ sign) - sign;
}

uint64_t dwarf_signed(struct dwarf_cursor *cursor, size_t size)
{
    return sign_extend(dwarf_unsigned(cursor, size), 8 * size);
}

static uint64_t read_leb(struct dwarf_cursor *cursor, bool is_signed)
{
    uint64_t value = 0;
    size_t bits = 0;
    for (size_t i = 0; i < LEB_BYTE_LIMIT; i++) {
        uint8_t byte = dwarf_byte(cursor);
        if (bits < 64)
            value |= (uint64_t)(byte & LEB_DIGIT) << bits;
        bits += LEB_DIGIT_BITS;
        if (!(byte & LEB_MORE))
            return is_signed && bits < 64 ? sign_extend(value, bits) : value;
    }
    dwarf_fail(cursor);
    return 0;
}

uint64_t dwarf_uleb(struct dwarf_cursor *cursor)
{
    return read_leb(cursor, false);
}

uint64_t dwarf_sleb(struct dwarf_cursor *cursor)
{
    return read_leb(cursor, true);
}
