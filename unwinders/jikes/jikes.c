/* The plug-in `jikes`. `jikes:limit=N` reports at most N frames, and counts the rest. */
#include "jikes/walker.h"
#include "managed/walker.h"

const struct truestack_unwinder *truestack_describe(const char *options)
{
    uint64_t limit = 0;
    return managed_parse_limit(options, &limit) ? &jikes_unwinder : NULL;
}
