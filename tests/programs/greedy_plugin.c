/* Copies the whole stack above sp, as a profiler might, and reports only frame 0. */
#include <truestack.h>

static enum truestack_ending walk_stack(void *state, struct truestack_walk *walk)
{
    (void)state;
    uint64_t word = 0;
    for (uint64_t address = walk->sp; address < walk->stack_end; address += sizeof word)
        walk->read_word(walk, address, &word);
    walk->report(walk,
                 &(struct truestack_frame){.size = sizeof(struct truestack_frame), .pc = walk->pc});
    return walk->give_up(walk, "it only copies");
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    (void)options;
    static const struct truestack_unwinder unwinder = {.size = sizeof unwinder,
                                                       .api_version = TRUESTACK_API_VERSION,
                                                       .name = "greedy",
                                                       .walk = walk_stack};
    return &unwinder;
}
