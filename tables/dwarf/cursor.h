/* Reading DWARF's numbers from a bounded run of bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Once it has failed it stays failed and yields zeros, so a run of reads needs one check. */
struct dwarf_cursor {
    const uint8_t *next;
    const uint8_t *end;
    bool big_endian;
    bool failed;
};

static inline size_t dwarf_remaining(const struct dwarf_cursor *cursor)
{
    return (size_t)(cursor->end - cursor->next);
}

void dwarf_fail(struct dwarf_cursor *cursor);

/** Passes over `size` bytes and returns a cursor for just those. */
struct dwarf_cursor dwarf_take(struct dwarf_cursor *cursor, uint64_t size);

/** `size` is 1 to 8. Signed values come in two's complement, so that sums wrap as the guest's. */
uint64_t dwarf_unsigned(struct dwarf_cursor *cursor, size_t size);
uint64_t dwarf_signed(struct dwarf_cursor *cursor, size_t size);
uint64_t dwarf_uleb(struct dwarf_cursor *cursor);
uint64_t dwarf_sleb(struct dwarf_cursor *cursor);

static inline uint8_t dwarf_byte(struct dwarf_cursor *cursor)
{
    if (cursor->next < cursor->end)
        return *cursor->next++;
    dwarf_fail(cursor);
    return 0;
}
