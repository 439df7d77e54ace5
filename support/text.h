/* A growable string. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/** In UTF-8. Some editors begin a file with it. */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/** Zero is a valid empty text. */
struct text {
    char *bytes;
    size_t length;
    size_t capacity;
};

void text_deinit(struct text *text);

__attribute__((format(printf, 2, 3))) void text_add(struct text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_add_list(struct text *text, const char *format,
                                                         va_list arguments);

/** Adds spaces, at least one, until the last line is `column` characters long. */
void text_pad(struct text *text, size_t column);

/** Adds `word` so that a POSIX shell reads it back as one word, unchanged. */
void text_add_shell_word(struct text *text, const char *word);

/** Never NULL. Valid until the text changes. */
const char *text_string(const struct text *text);

static inline bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

/** `string` past the prefix, or all of it if it has none. */
static inline const char *without_prefix(const char *string, const char *prefix)
{
    return starts_with(string, prefix) ? string + strlen(prefix) : string;
}

/** The ending of a noun after `count`. */
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
