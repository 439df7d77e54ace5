/*
 * A plug-in that passes on what the reference reports, but for the faults that $FAULTS names:
 *
 *   large      a wrong sp in the caller of a frame of over 4 KiB
 *   huge       the same for over 16 KiB
 *   forgets    the last callee-saved register is lost in the caller of a large frame
 *   recursion  a wrong sp in a frame that has its callee's pc
 *   abort      abort() at such a frame
 *   return     a wrong sp in the caller of a frame that is at an x86_64 `ret`
 *
 * Define REFERENCE as the path of cfi.so.
 */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <truestack.h>

#ifndef REFERENCE
#define REFERENCE "build/unwinders/cfi.so"
#endif

static struct truestack_unwinder reference;
static bool (*report)(struct truestack_walk *, const struct truestack_frame *);
static struct truestack_frame callee;

static bool has_fault(const char *name)
{
    const char *faults = getenv("FAULTS");
    return faults && strstr(faults, name);
}

static bool report_with_faults(struct truestack_walk *walk, const struct truestack_frame *frame)
{
    struct truestack_frame changed = *frame;
    bool is_recursive = frame->pc == callee.pc;
    bool is_large = frame->sp - callee.sp > 4096;
    uint8_t opcode = 0;
    bool follows_return = has_fault("return") && callee.pc == walk->pc &&
                          walk->read(walk, walk->pc, &opcode, 1) && opcode == 0xc3;
    if (is_recursive && has_fault("abort"))
        abort();
    if ((is_recursive && has_fault("recursion")) || (is_large && has_fault("large")) ||
        (frame->sp - callee.sp > 16384 && has_fault("huge")) || follows_return)
        changed.sp -= 8;
    if (is_large && has_fault("forgets"))
        changed.callee_saved_known &= ~(UINT64_C(1) << (walk->target->callee_saved_count - 1));
    callee = *frame;
    return report(walk, &changed);
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *walk)
{
    callee = (struct truestack_frame){.sp = walk->sp};
    report = walk->report;
    walk->report = report_with_faults;
    enum truestack_ending ending = reference.walk(state, walk);
    walk->report = report;
    return ending;
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static struct truestack_unwinder unwinder;
    const struct truestack_unwinder *(*describe)(const char *) = NULL;
    *(void **)&describe = dlsym(dlopen(REFERENCE, RTLD_NOW), "truestack_describe");
    unwinder = reference = *describe(options);
    unwinder.name = "chosen-faults";
    unwinder.habits = 0;
    unwinder.walk = walk_stack;
    return &unwinder;
}
