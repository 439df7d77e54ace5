#include "support/text.h"

#include "support/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_deinit(struct text *text)
{
    free(text->bytes);
    *text = (struct text){0};
}

void text_add_list(struct text *text, const char *format, va_list arguments)
{
    char brief[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(brief, sizeof brief, format, again);
    va_end(again);
    if (length < 0)
        abort();
    size_t size = (size_t)length + 1;
    text->bytes = grow(text->bytes, &text->capacity, text->length + size, 1);
    if (size <= sizeof brief)
        memcpy(text->bytes + text->length, brief, size);
    else
        vsnprintf(text->bytes + text->length, size, format, arguments);
    text->length += (size_t)length;
}

void text_add(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add_list(text, format, arguments);
    va_end(arguments);
}

void text_pad(struct text *text, size_t column)
{
    const char *newline = memrchr(text_string(text), '\n', text->length);
    size_t used = newline ? strlen(newline + 1) : text->length;
    text_add(text, "%*s", used < column ? (int)(column - used) : 1, "");
}

void text_add_shell_word(struct text *text, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+./:@,=%";
    if (*word && word[strspn(word, plain)] == '\0') {
        text_add(text, "%s", word);
        return;
    }
    text_add(text, "'");
    for (; *word; word++) {
        if (*word == '\'')
            text_add(text, "'\\''");
        else
            text_add(text, "%c", *word);
    }
    text_add(text, "'");
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}
