#include "harness/scenario/source.h"

#include "support/endian.h"

enum {
    UTF8_TAIL_MASK = 0xc0,
    UTF8_TAIL = 0x80,
    UTF16_TAIL_MASK = 0xfc00,
    UTF16_TAIL = 0xdc00,
};

static bool begins_with(const uint8_t *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

struct source_cursor source_cursor(const uint8_t *bytes, size_t size)
{
    struct source_cursor cursor = {.bytes = bytes, .size = size, .unit = 1};
    cursor.big_endian = begins_with(bytes, size, "\xfe\xff");
    if (cursor.big_endian || begins_with(bytes, size, "\xff\xfe"))
        cursor.unit = cursor.offset = 2;
    else if (begins_with(bytes, size, "\xef\xbb\xbf"))
        cursor.offset = 3;
    return cursor;
}

/** The code unit here, or 0 at the end. */
static uint64_t peek(const struct source_cursor *cursor)
{
    if (cursor->offset + cursor->unit > cursor->size)
        return 0;
    return load_word(cursor->bytes + cursor->offset, cursor->unit, cursor->big_endian);
}

static bool is_within_character(const struct source_cursor *cursor)
{
    return cursor->unit == 1 ? (peek(cursor) & UTF8_TAIL_MASK) == UTF8_TAIL
                             : (peek(cursor) & UTF16_TAIL_MASK) == UTF16_TAIL;
}

static void advance(struct source_cursor *cursor)
{
    bool ends_line = peek(cursor) == '\n';
    cursor->line += ends_line;
    cursor->column = ends_line ? 0 : cursor->column + 1;
    do
        cursor->offset += cursor->unit;
    while (is_within_character(cursor));
}

static void seek(struct source_cursor *cursor, size_t line, size_t column)
{
    while (peek(cursor) &&
           (cursor->line < line || (cursor->line == line && cursor->column < column)))
        advance(cursor);
}

bool source_has_comment_at(struct source_cursor *cursor, size_t line, size_t column)
{
    seek(cursor, line, column);
    while (peek(cursor) == ' ' || peek(cursor) == '\t')
        advance(cursor);
    return peek(cursor) == '#';
}

size_t source_indent_from(struct source_cursor *cursor, size_t line)
{
    seek(cursor, line, 0);
    while (peek(cursor) == ' ' || peek(cursor) == '\r' || peek(cursor) == '\n')
        advance(cursor);
    return cursor->column;
}
