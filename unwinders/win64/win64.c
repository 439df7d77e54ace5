/* The reference walker for Windows as a plug-in. */
#include "win64/walker.h"

const struct truestack_unwinder *truestack_describe(const char *options)
{
    return options[0] == '\0' ? &win64_unwinder : NULL;
}
