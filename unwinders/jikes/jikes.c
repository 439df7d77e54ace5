/* The plug-in `jikes`. `jikes:limit=N` reports at most N frames, and counts the rest. */
#include "jikes/walker.h"

#include <string.h>

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static const char prefix[] = "limit=";
    if (strncmp(options, prefix, strlen(prefix)) != 0)
        return *options ? NULL : &jikes_unwinder;
    const char *number = options + strlen(prefix);
    return *number > '0' && !number[strspn(number, "0123456789")] ? &jikes_unwinder : NULL;
}
