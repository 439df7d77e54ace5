/* The walker that $REGRESSING_PLUGIN names, with the faults that other variables switch on. */
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <truestack.h>

enum {
    REGISTER_ROOM = 64,
    FAR = 0x1000,
};

static struct truestack_unwinder original;
static struct truestack_walk host;
static size_t register_count;
static unsigned depth;

static uint64_t setting(const char *name)
{
    const char *value = getenv(name);
    return value ? strtoull(value, NULL, 0) : 0;
}

/** The variable is a set, with bit N for frame N. */
static bool applies(const char *name)
{
    return setting(name) >> depth & 1;
}

static bool report(struct truestack_walk *walk, const struct truestack_frame *given)
{
    uint64_t values[REGISTER_ROOM];
    struct truestack_frame frame = *given;
    for (size_t i = 0; i < register_count; i++)
        values[i] =
            given->callee_saved[i] ^ (applies("SPOIL_IN") && setting("SPOIL") >> i & 1 ? FAR : 0);
    frame.callee_saved = values;
    frame.callee_saved_known &= applies("LOSE_IN") ? ~setting("LOSE") : UINT64_MAX;
    frame.callee_saved_known &= applies("LOSE_ALL_IN") ? 0 : UINT64_MAX;
    frame.pc += applies("WRONG_PC_IN") ? FAR : 0;
    frame.sp += applies("WRONG_SP_IN") ? FAR : 0;
    depth++;
    return host.report(walk, &frame);
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *walk)
{
    host = *walk;
    depth = 0;
    walk->report = report;
    enum truestack_ending ending = original.walk(state, walk);
    *walk = host;
    if (depth == setting("DIE_AT_DEPTH"))
        raise(SIGKILL);
    return ending;
}

static const char *open_target(const struct truestack_target *target, const char *options,
                               void **state)
{
    register_count = target->callee_saved_count;
    return original.open(target, options, state);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static struct truestack_unwinder unwinder;
    const struct truestack_unwinder *(*describe)(const char *) = NULL;
    void *symbol = dlsym(dlopen(getenv("REGRESSING_PLUGIN"), RTLD_NOW), "truestack_describe");
    memcpy((void *)&describe, (void *)&symbol, sizeof describe);
    unwinder = original = *describe(options);
    unwinder.name = "mine";
    unwinder.reports &= ~(uint32_t)setting("UNDECLARE");
    unwinder.reads &= ~(uint32_t)setting("UNREAD");
    unwinder.habits |= (uint32_t)setting("HABITS");
    unwinder.arches = getenv("ARCHES") ? getenv("ARCHES") : unwinder.arches;
    unwinder.without = getenv("WITHOUT");
    unwinder.open = open_target;
    unwinder.walk = walk_stack;
    return &unwinder;
}
