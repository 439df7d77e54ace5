#include "support/printable.h"

#include <stdio.h>

struct name_text printable_name(const char *name)
{
    struct name_text printable;
    snprintf(printable.text, sizeof printable.text, "%s", name);
    for (char *letter = printable.text; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == '\x7f')
            *letter = '?';
    return printable;
}
