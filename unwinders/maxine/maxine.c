/* The plug-in `maxine`. `maxine:limit=N` reports at most N frames, and counts the rest. */
#include "managed/walker.h"
#include "maxine/walker.h"

const struct truestack_unwinder *truestack_describe(const char *options)
{
    uint64_t limit = 0;
    return managed_parse_limit(options, &limit) ? &maxine_unwinder : NULL;
}
