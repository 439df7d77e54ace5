/*
 * A plug-in that passes on what the reference reports, but has a defect. With no options it lies
 * behind five nested conditions on the sizes of frames. Define REFERENCE as the path of cfi.so.
 */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <truestack.h>

#ifndef REFERENCE
#define REFERENCE "cfi.so"
#endif

enum {
    DEPTH_LIMIT = 8
};

static struct truestack_unwinder reference;
static bool (*host_report)(struct truestack_walk *walk, const struct truestack_frame *frame);
static const char *defect;

static uint64_t sizes[DEPTH_LIMIT];
static size_t depth;
static uint64_t last_sp;
/** Volatile, so that the compiler keeps each condition as a branch. */
static volatile int conditions_met;

static bool is_cursed(void)
{
    conditions_met = 0;
    if (sizes[1] == 80) {
        conditions_met++;
        if (sizes[2] == 112) {
            conditions_met++;
            if (sizes[3] == 96) {
                conditions_met++;
                if (sizes[4] == 128) {
                    conditions_met++;
                    if (sizes[5] == 64)
                        return true;
                }
            }
        }
    }
    return false;
}

/** These are easy to reach, but not from the seeds, whose programs are of the usual kind. */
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
        conditions_met++;
}

static bool report(struct truestack_walk *walk, const struct truestack_frame *frame)
{
    if (depth < DEPTH_LIMIT)
        sizes[depth++] = frame->sp - last_sp;
    last_sp = frame->sp;
    if (sizes[2] == 112 && sizes[3] == 96)
        misbehave();
    struct truestack_frame changed = *frame;
    changed.pc += is_cursed();
    return host_report(walk, &changed);
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *walk)
{
    memset(sizes, 0, sizeof sizes);
    depth = 0;
    host_report = walk->report;
    walk->report = report;
    enum truestack_ending ending = reference.walk(state, walk);
    walk->report = host_report;
    return ending;
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static struct truestack_unwinder unwinder;
    const struct truestack_unwinder *(*describe)(const char *) = NULL;
    *(void **)&describe = dlsym(dlopen(REFERENCE, RTLD_NOW), "truestack_describe");
    defect = options;
    unwinder = reference = *describe("");
    unwinder.name = "hidden-defect";
    unwinder.walk = walk_stack;
    return &unwinder;
}
