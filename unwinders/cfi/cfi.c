/* The reference walker as a plug-in. */
#include "cfi/walker.h"

const struct truestack_unwinder *truestack_describe(const char *options)
{
    return options[0] == '\0' ? &cfi_unwinder : NULL;
}
