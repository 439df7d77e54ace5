/*
 * An x86_64 plug-in that passes on what the reference reports, but for a defect behind nested
 * conditions on which registers are unknown. Define REFERENCE as the path of cfi.so.
 */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <truestack.h>

#ifndef REFERENCE
#define REFERENCE "build/unwinders/cfi.so"
#endif

enum {
    RAX = 0,
    RDX = 1,
    RDI = 5,
    RBP = 6,
    R8 = 8,
    R15 = 15,
    XMM0 = 17,
    XMM15 = 32,
};

static struct truestack_unwinder reference;
static const char *defect;
/** Volatile, so that the compiler keeps the branches and loops that change it. */
static volatile size_t depth;

/** Whether any of a range of registers is unknown. */
static bool lacks(struct truestack_walk *walk, uint32_t first, uint32_t last)
{
    struct truestack_register value;
    bool knows_all = true;
    for (uint32_t number = first; number <= last; number++)
        knows_all &= walk->read_register(walk, number, &value);
    return !knows_all;
}

/** The options choose one of these, which lie less deep than the wrong answer. */
static void misbehave(void)
{
    if (strcmp(defect, "overflows") == 0) {
        volatile char *block = malloc(depth);
        block[depth] = 1;
        free((void *)block);
    }
    if (strcmp(defect, "exits") == 0)
        exit(EXIT_SUCCESS);
    while (strcmp(defect, "spins") == 0)
        depth++;
}

static bool goes_wrong(struct truestack_walk *walk)
{
    depth = 0;
    if (lacks(walk, RBP, RBP)) {
        depth++;
        if (lacks(walk, RAX, RAX)) {
            depth++;
            misbehave();
            if (lacks(walk, XMM0, XMM15)) {
                depth++;
                if (lacks(walk, R8, R15))
                    return lacks(walk, RDX, RDI);
            }
        }
    }
    return false;
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *walk)
{
    if (!goes_wrong(walk))
        return reference.walk(state, walk);
    struct truestack_frame frame = {.size = sizeof frame, .pc = walk->pc + 1, .sp = walk->sp};
    walk->report(walk, &frame);
    return TRUESTACK_COMPLETE;
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static struct truestack_unwinder unwinder;
    const struct truestack_unwinder *(*describe)(const char *) = NULL;
    *(void **)&describe = dlsym(dlopen(REFERENCE, RTLD_NOW), "truestack_describe");
    defect = options;
    unwinder = reference = *describe("");
    unwinder.name = "hidden-defect";
    unwinder.arches = "x86_64";
    unwinder.walk = walk_stack;
    return &unwinder;
}
