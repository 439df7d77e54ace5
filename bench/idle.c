/* An unwinder that does nothing, so that a run shows what the harness costs. Every stop fails. */
#include <truestack.h>

static enum truestack_ending walk(void *state, struct truestack_walk *host)
{
    (void)state, (void)host;
    return TRUESTACK_UNSTATED;
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static const struct truestack_unwinder idle = {.size = sizeof idle,
                                                   .api_version = TRUESTACK_API_VERSION,
                                                   .name = "idle",
                                                   .arches = "all",
                                                   .walk = walk};
    return *options ? NULL : &idle;
}
