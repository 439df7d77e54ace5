/* Ends its process in a walk: with the status in its option, or by that signal if it is negative.
 */
#include <truestack.h>

#include <signal.h>
#include <stdlib.h>

static int ending;

static enum truestack_ending walk_stack(void *state, struct truestack_walk *walk)
{
    (void)state, (void)walk;
    if (ending < 0)
        raise(-ending);
    exit(ending);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static const struct truestack_unwinder unwinder = {.size = sizeof unwinder,
                                                       .api_version = TRUESTACK_API_VERSION,
                                                       .name = "ending",
                                                       .walk = walk_stack};
    ending = (int)strtol(options, NULL, 10);
    return &unwinder;
}
