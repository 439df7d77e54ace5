#include "support/printable.h"

#include <string.h>

struct name_text printable_name(const char *name)
{
    struct name_text printable;
    size_t length = strnlen(name, sizeof printable.text - 1);
    *(char *)mempcpy(printable.text, name, length) = '\0';
    for (char *letter = printable.text; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == '\x7f')
            *letter = '?';
    return printable;
}
