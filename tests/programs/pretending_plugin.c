/*
 * The reference unwinder, loaded from the path REFERENCE, under the name in $NAME, and with the
 * tags in $WITHOUT. Its option says how it avoids its work.
 */
#include <truestack.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#ifndef REFERENCE
#define REFERENCE "build/unwinders/cfi.so"
#endif

static enum truestack_ending answer_nothing(void *state, struct truestack_walk *walk)
{
    (void)state, (void)walk;
    return TRUESTACK_COMPLETE;
}

static enum truestack_ending give_up_at_once(void *state, struct truestack_walk *walk)
{
    (void)state;
    struct truestack_frame frame = {.size = sizeof frame, .pc = walk->pc, .sp = walk->sp};
    walk->report(walk, &frame);
    return walk->give_up(walk, "it never tries");
}

static enum truestack_ending guess_wildly(void *state, struct truestack_walk *walk)
{
    (void)state;
    struct truestack_frame frame = {
        .size = sizeof frame, .pc = walk->pc, .sp = walk->sp, .flags = TRUESTACK_FRAME_GUESS};
    walk->report(walk, &frame);
    frame.pc = 1;
    walk->report(walk, &frame);
    return TRUESTACK_COMPLETE;
}

static const char *refuse(const struct truestack_target *target, const char *options, void **state)
{
    (void)target, (void)options, (void)state;
    return "not this one";
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static struct truestack_unwinder unwinder;
    const struct truestack_unwinder *(*describe)(const char *) = NULL;
    *(void **)&describe = dlsym(dlopen(REFERENCE, RTLD_NOW), "truestack_describe");
    unwinder = *describe("");
    const char *name = getenv("NAME");
    unwinder.name = name ? name : "pretender";
    unwinder.without = getenv("WITHOUT");
    if (strcmp(options, "hides-native") == 0 || strcmp(options, "hides-all") == 0) {
        unwinder.walk = answer_nothing;
        unwinder.hides = TRUESTACK_NATIVE;
    }
    if (strcmp(options, "hides-all") == 0) {
        unwinder.hides = 2 * TRUESTACK_INVISIBLE - 1;
        unwinder.runtimes = "hotspot";
    }
    if (strcmp(options, "gives-up") == 0 || strcmp(options, "declares-nothing") == 0)
        unwinder.walk = give_up_at_once;
    if (strcmp(options, "declares-nothing") == 0)
        unwinder.reads = unwinder.reports = 0;
    if (strcmp(options, "guesses") == 0)
        unwinder.walk = guess_wildly;
    if (strcmp(options, "refuses") == 0)
        unwinder.open = refuse;
    return &unwinder;
}
