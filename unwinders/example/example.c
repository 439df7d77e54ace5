/* A frame-pointer walker for x86_64 and AArch64.
 * cc -shared -fPIC -I include unwinders/example/example.c -o example.so */
#include <truestack.h>

static enum truestack_ending walk_frames(void *state, struct truestack_walk *walk)
{
    (void)state;
    struct truestack_frame frame = {.size = sizeof(frame), .pc = walk->pc};
    walk->report(walk, &frame);

    struct truestack_register fp;
    if (!walk->read_register(walk, walk->target->fp_register, &fp))
        return walk->give_up(walk, "the frame pointer is unknown");

    // A frame record is two words: the caller's frame pointer, then the return address.
    for (uint64_t record = fp.low, next; record != 0; record = next) {
        if (!walk->read_word(walk, record, &next) || !walk->read_word(walk, record + 8, &frame.pc))
            return walk->give_up(walk, "a frame record is unreadable");
        if (!walk->report(walk, &frame))
            return TRUESTACK_UNSTATED;
        if (next != 0 && next <= record)
            return walk->give_up(walk, "the chain does not lead up the stack");
    }
    return TRUESTACK_COMPLETE;
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static const struct truestack_unwinder unwinder = {
        .size = sizeof(unwinder),
        .api_version = TRUESTACK_API_VERSION,
        .name = "example",
        .about = "the manual's frame-pointer walker",
        .arches = "x86_64 aarch64",
        .walk = walk_frames,
    };
    return options[0] == '\0' ? &unwinder : NULL;
}
