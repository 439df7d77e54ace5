/*
 * The reference unwinder, loaded from the path REFERENCE, changed by words in its options.
 * "says-X" declares a convention and "does-X" follows it, so a test can have one without the other.
 */
#include <truestack.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#ifndef REFERENCE
#define REFERENCE "build/unwinders/cfi.so"
#endif

enum {
    X86_64_CALL_SIZE = 5,
    FIXED_CALL_SIZE = 4,
};

static const char *words = "";
static const struct truestack_unwinder *reference;
static bool (*report_to_host)(struct truestack_walk *, const struct truestack_frame *);
static size_t frames_seen;

static bool has(const char *word)
{
    return strstr(words, word) != NULL;
}

static void abort_if(const char *word)
{
    if (has(word))
        abort();
}

#ifdef ABORT_ON_LOAD
__attribute__((constructor)) static void abort_on_load(void)
{
    abort();
}
#endif

static uint64_t distance_to_call(const struct truestack_target *target)
{
    if (target->return_offset)
        return target->return_offset;
    return target->link_register == TRUESTACK_NO_REGISTER ? X86_64_CALL_SIZE : FIXED_CALL_SIZE;
}

static bool report_changed(struct truestack_walk *walk, const struct truestack_frame *given)
{
    struct truestack_frame frame = *given;
    bool is_caller = frames_seen++ > 0;
    if (is_caller && has("idle"))
        return true;
    if (has("does-unbiased"))
        frame.sp += walk->target->stack_bias;
    if (is_caller) {
        frame.pc -= has("does-call-site") ? distance_to_call(walk->target) : 0;
        frame.pc -= has("does-minus-1") ? 1 : 0;
        frame.sp = has("does-no-sp") ? 0 : frame.sp;
    }
    if (frames_seen > 2) {
        frame.pc += has("errs") ? FIXED_CALL_SIZE : 0;
        frame.flags |= has("guesses") ? TRUESTACK_FRAME_GUESS : 0;
    }
    return report_to_host(walk, &frame);
}

static enum truestack_ending walk_changed(void *state, struct truestack_walk *walk)
{
    volatile char *block = malloc(1);
    block[has("overflows")] = 0;
    free((void *)block);
    uint64_t word = 0;
    if (has("reads-null"))
        walk->read_word(walk, 0, &word);

    frames_seen = 0;
    report_to_host = walk->report;
    walk->report = report_changed;
    enum truestack_ending ending = reference->walk(state, walk);
    walk->report = report_to_host;
    return has("idle") ? walk->give_up(walk, "it never tries") : ending;
}

static const char *open_changed(const struct truestack_target *target, const char *options,
                                void **state)
{
    (void)options;
    abort_if("aborts-in-open");
    return has("cannot-open") ? "no licence" : reference->open(target, "", state);
}

static void close_changed(void *state)
{
    abort_if("aborts-in-close");
    reference->close(state);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static struct truestack_unwinder variant;
    const struct truestack_unwinder *(*describe)(const char *) = NULL;
    *(void **)&describe = dlsym(dlopen(REFERENCE, RTLD_NOW), "truestack_describe");
    reference = describe("");
    words = options;
    abort_if("aborts-in-describe");

    variant = *reference;
    variant.name = "variant";
    variant.open = open_changed;
    variant.close = close_changed;
    variant.walk = walk_changed;
    variant.api_version += has("says-next-version");
    variant.without = has("says-without") ? "alloca" : NULL;
    variant.reports &= has("says-no-sp") ? ~(uint32_t)TRUESTACK_REPORTS_SP : UINT32_MAX;
    variant.habits |= has("says-unbiased") ? TRUESTACK_UNBIASED_SP : 0;
    variant.habits |= has("says-unchecked") ? TRUESTACK_UNCHECKED_READS : 0;
    if (has("says-call-site"))
        variant.pc_convention = TRUESTACK_PC_CALL_SITE;
    if (has("says-minus-1"))
        variant.pc_convention = TRUESTACK_PC_RESUME_MINUS_1;
    return &variant;
}
