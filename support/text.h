/* A growable string. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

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
