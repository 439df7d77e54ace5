#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(struct error *error, enum error_kind kind, struct place place, const char *format,
               ...)
{
    // Built aside, because the arguments may quote the error's previous message.
    struct error result = {.kind = kind};
    if (place.file && place.line)
        snprintf(result.where, sizeof result.where, "%s:%u:%u", place.file, place.line,
                 place.column);
    else if (place.file)
        snprintf(result.where, sizeof result.where, "%s", place.file);

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.message, sizeof result.message, format, arguments);
    va_end(arguments);
    *error = result;
}
