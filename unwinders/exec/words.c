#include "exec/words.h"

#include "support/alloc.h"

#include <string.h>

enum {
    WORD_DIGITS = 16
};

static const char digits[] = "0123456789abcdef";

/** 16 if it is no digit. */
static unsigned digit_value(char letter)
{
    unsigned decimal = (unsigned)letter - '0';
    unsigned alphabetic = ((unsigned)letter | ('a' - 'A')) - 'a';
    return decimal < 10 ? decimal : alphabetic < 6 ? 10 + alphabetic : 16;
}

char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, " \t");
    char *end = word + strcspn(word, " \t");
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

bool next_field(char **rest, const char **key, char **value)
{
    char *word = next_word(rest);
    if (!word)
        return false;
    char *end = strchrnul(word, '=');
    *value = decode_word(*end ? end + 1 : end);
    *end = '\0';
    *key = word;
    return true;
}

char *decode_word(char *word)
{
    char *to = word ? strchr(word, '%') : NULL;
    if (!to)
        return word;
    for (const char *from = to; *from; from++, to++) {
        *to = *from;
        if (*from == '%' && digit_value(from[1]) < 16 && digit_value(from[2]) < 16) {
            *to = (char)(digit_value(from[1]) << 4 | digit_value(from[2]));
            from += 2;
        }
    }
    *to = '\0';
    return word;
}

bool parse_wide_number(const char *word, uint64_t *low, uint64_t *high)
{
    if (!word)
        return false;
    unsigned base = word[0] == '0' && (word[1] == 'x' || word[1] == 'X') ? 16 : 10;
    const char *digit = base == 16 ? word + 2 : word;
    // Wide arithmetic is slow, and so many digits cannot need it.
    const char *first = digit;
    uint64_t narrow = 0;
    for (; digit - first < WORD_DIGITS && digit_value(*digit) < base; digit++)
        narrow = narrow * base + digit_value(*digit);
    if (digit == first)
        return false;
    __uint128_t number = narrow;
    for (; *digit; digit++)
        if (digit_value(*digit) >= base || __builtin_mul_overflow(number, base, &number) ||
            __builtin_add_overflow(number, digit_value(*digit), &number))
            return false;
    *low = (uint64_t)number;
    *high = (uint64_t)(number >> 64);
    return true;
}

bool parse_number(const char *word, uint64_t *number)
{
    uint64_t high = 0;
    return parse_wide_number(word, number, &high) && high == 0;
}

void add_word(struct text *text, const char *string)
{
    for (const unsigned char *letter = (const unsigned char *)string; *letter; letter++) {
        if (*letter > ' ' && *letter <= '~' && *letter != '%' && *letter != ',')
            text_add(text, "%c", *letter);
        else
            text_add(text, "%%%02x", *letter);
    }
}

void add_number(struct text *text, char separator, uint64_t number)
{
    size_t count = WORD_DIGITS - (size_t)__builtin_clzll(number | 1) / 4;
    size_t length = text->length + strlen(" 0x") + count;
    text->bytes = grow(text->bytes, &text->capacity, length + 1, 1);
    memcpy(text->bytes + text->length, (char[]){separator, '0', 'x'}, strlen(" 0x"));
    for (size_t i = 1; i <= count; i++, number >>= 4)
        text->bytes[length - i] = digits[number & 15];
    text->bytes[text->length = length] = '\0';
}

void add_wide_number(struct text *text, char separator, uint64_t low, uint64_t high)
{
    add_number(text, separator, high ? high : low);
    if (high)
        text_add(text, "%016lx", low);
}

void add_hex(struct text *text, const uint8_t *bytes, size_t size)
{
    text->bytes = grow(text->bytes, &text->capacity, text->length + 2 * size + 1, 1);
    for (size_t i = 0; i < size; i++) {
        text->bytes[text->length++] = digits[bytes[i] >> 4];
        text->bytes[text->length++] = digits[bytes[i] & 15];
    }
    text->bytes[text->length] = '\0';
}
