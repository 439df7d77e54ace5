/* For x86_64. Finds the return address of a function that has a copy of it in rcx. */
#include <truestack.h>

enum {
    RCX = 2,
    RDX = 1,
};

static enum truestack_ending walk_stack(void *state, struct truestack_walk *walk)
{
    (void)state;
    struct truestack_register unused;
    struct truestack_register rcx = {0};
    walk->read_register(walk, RDX, &unused);
    walk->read_register(walk, RCX, &rcx);
    struct truestack_frame frame = {.size = sizeof frame, .pc = walk->pc};
    walk->report(walk, &frame);
    frame.pc = rcx.low;
    walk->report(walk, &frame);
    return walk->give_up(walk, "it knows one frame");
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    (void)options;
    static const struct truestack_unwinder unwinder = {.size = sizeof unwinder,
                                                       .api_version = TRUESTACK_API_VERSION,
                                                       .name = "scratch",
                                                       .walk = walk_stack};
    return &unwinder;
}
