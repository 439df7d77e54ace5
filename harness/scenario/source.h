/* What libyaml does not tell of a file's text: comments, and the indentation of blocks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** A position that only moves forward. Lines and columns count from 0, as libyaml's do. */
struct source_cursor {
    const uint8_t *bytes;
    size_t size;
    /** 2 for UTF-16, else 1. */
    size_t unit;
    bool big_endian;
    size_t offset;
    size_t line;
    size_t column;
};

struct source_cursor source_cursor(const uint8_t *bytes, size_t size);

/** Whether a '#' is the first thing from here on that is not a space or a tab. */
bool source_has_comment_at(struct source_cursor *cursor, size_t line, size_t column);
/** The spaces before the first text at or after the start of this line. */
size_t source_indent_from(struct source_cursor *cursor, size_t line);
