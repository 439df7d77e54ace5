#include "harness/scenario/word.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char decimal_digits[] = "0123456789";
static const char hex_digits[] = "0123456789abcdefABCDEF";

/** `rest` follows some decimal digits. */
static const char *explain_suffix(const char *rest)
{
    if (*rest == '.')
        return "is not a whole number";
    if (strchr(",_' ", *rest) && isdigit((unsigned char)rest[1]))
        return "has a separator; write the digits alone";
    rest += strspn(rest, " ");
    if (*rest && strchr("kKmMgGbB", *rest))
        return "has a unit; write the number in full, such as 4096 or 0x1000";
    return "is not a number";
}

const char *number_parse(const char *text, uint64_t *number)
{
    if (text[0] == '-' && isdigit((unsigned char)text[1]))
        return "is negative";
    text += *text == '+';
    bool is_hex = strncasecmp(text, "0x", 2) == 0;
    const char *digits = is_hex ? text + 2 : text;
    size_t length = strspn(digits, is_hex ? hex_digits : decimal_digits);
    if (length == 0 || (is_hex && digits[length]))
        return "is not a number";
    if (digits[length])
        return explain_suffix(digits + length);
    // YAML 1.1 reads 010 as eight, and YAML 1.2 as ten.
    if (!is_hex && digits[0] == '0' && length > 1)
        return "could be octal or decimal; drop the leading zero, or write hex with 0x";
    errno = 0;
    *number = strtoull(digits, NULL, is_hex ? 16 : 10);
    return errno ? "does not fit in 64 bits" : NULL;
}

static int fold(char letter)
{
    return letter == '-' || letter == ' ' ? '_' : tolower((unsigned char)letter);
}

bool keyword_equal(const char *typed, const char *keyword)
{
    while (*typed && fold(*typed) == fold(*keyword))
        typed++, keyword++;
    return !*typed && !*keyword;
}

char *trimmed_copy(struct arena *arena, const char *text, size_t length)
{
    while (length && isspace((unsigned char)text[0]))
        text++, length--;
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return arena_copy(arena, text, length);
}
