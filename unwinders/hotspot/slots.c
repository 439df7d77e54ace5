#include "hotspot/slots.h"

#include "hotspot/logical.h"
#include "hotspot/methods.h"
#include "hotspot/walker.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    LABEL_SIZE = 64,
    /** A method's max_stack has 16 bits. */
    OPERAND_LIMIT = 1 << 16,
    /** x86_64: the call stub's fixed words, from its fp down. */
    CALL_STUB_WORDS = 13,

    /* SPARC. */
    L0_ESP = 16,
    L4_MONITORS = 20,
    VM_LOCAL_WORDS = 6,
    ARGUMENT_HOME_WORDS = 6,
};

/** A list of them ends in one with no label. */
struct fixed_slot {
    const char *label;
    /** In words. */
    int index;
};

/* From an interpreter frame's fp. Except on SPARC, the last says where its monitors end. */

static const struct fixed_slot x86_64_slots[] = {
    {"sender_sp", -1},  {"last_sp", HS_LAST_SP_SLOT},
    {"method", -3},     {"mirror", -4},
    {"mdp", -5},        {"cache", -6},
    {"locals", -7},     {"bcp", -8},
    {"initial_sp", -9}, {0},
};
static const struct fixed_slot aarch64_slots[] = {
    {"sender_sp", -1},   {"last_sp", HS_LAST_SP_SLOT},
    {"method", -3},      {"mdp", -4},
    {"mirror", -6},      {"cache", -7},
    {"locals", -8},      {"bcp", -9},
    {"initial_sp", -10}, {0},
};
static const struct fixed_slot sparcv9_slots[] = {
    {"d_scratch_fp", -2}, {"l_scratch_fp", -4}, {"padding", -5}, {"oop_temp", -6}, {0},
};

/** From the start of its window's save area. */
static const struct fixed_slot ricochet_slots[] = {
    {"exact_sender_sp", 13},
    {"conversion", 5},
    {"saved_args_base", 4},
    {"saved_args_layout", 3},
    {"saved_target", 2},
    {"continuation", 1},
    {0},
};

/** SPARC: the sp and fp of the frame that was described last, which is the callee of the next. */
static struct {
    uint64_t sp;
    uint64_t fp;
} callee;

/** Once a limit is passed the host takes nothing more, so its refusal needs no check here. */
__attribute__((format(printf, 4, 5))) static void describe(struct hs_walk *walk, uint64_t base,
                                                           int64_t index, const char *format, ...)
{
    char label[LABEL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label, sizeof label, format, arguments);
    va_end(arguments);
    const struct truestack_slot slot = {sizeof slot, base + (uint64_t)(index * HS_WORD), label};
    if (!walk->guest.has_failed)
        walk->guest.host->report_slot(walk->guest.host, &slot);
}

/** Monitors lie from `begin` down to `end`, and operands from there down to `top`. */
static void describe_expression_stack(struct hs_walk *walk, uint64_t begin, uint64_t end,
                                      uint64_t top)
{
    uint64_t count = (end - top) / HS_WORD;
    if (count >= OPERAND_LIMIT)
        hs_fail(&walk->guest, "the frame's expression stack has no sensible size");
    for (int64_t i = 0; (uint64_t)i < count && !walk->guest.has_failed; i++)
        describe(walk, end, -1 - i, "stack %ld", i);
    if (begin != end) {
        describe(walk, begin, 0, "monitors begin");
        describe(walk, end, 0, "monitors end");
    }
}

/** Only a call to Java says where the expression stack ends. */
static void describe_interpreted(struct hs_walk *walk, const struct hs_frame *frame)
{
    const struct truestack_target *target = walk->guest.host->target;
    struct hs_activation activation = walk->arch->read_activation(walk, frame);
    if (!activation.locals)
        return;
    uint64_t fp = hs_register(walk, frame, target->fp_register) + target->stack_bias;
    const struct fixed_slot *slot = walk->arch == &hs_x86_64    ? x86_64_slots
                                    : walk->arch == &hs_aarch64 ? aarch64_slots
                                                                : sparcv9_slots;
    for (; slot->label; slot++)
        describe(walk, fp, slot->index, "interpreter_frame_%s", slot->label);
    int count = hs_read_method(walk, activation.method).max_locals;
    for (int i = 0; i < count; i++)
        describe(walk, activation.locals, -i, "local %d", i);
    if (target->stack_bias) {
        if (!frame->state.interrupted)
            describe_expression_stack(walk, fp - (uint64_t)VM_LOCAL_WORDS * HS_WORD,
                                      hs_register(walk, frame, L4_MONITORS),
                                      hs_register(walk, frame, L0_ESP) + HS_WORD);
        return;
    }
    uint64_t end = hs_stack_pointer_in(walk, fp, slot[-1].index);
    uint64_t top = hs_stack_pointer_in(walk, fp, HS_LAST_SP_SLOT);
    describe_expression_stack(walk, fp - (uint64_t)-slot[-1].index * HS_WORD, end, top ? top : end);
}

/** A waiting frame's save area is at its callee's fp or, if they share a window, at its sp. */
static void describe_window(struct hs_walk *walk, const struct hs_frame *frame)
{
    const struct truestack_target *target = walk->guest.host->target;
    uint64_t fp = 0;
    hs_find_register(walk, frame, target->fp_register, &fp);
    uint64_t area = frame->state.interrupted ? hs_sp(walk, frame)
                    : callee.fp == fp        ? callee.sp
                                             : callee.fp;
    area += target->stack_bias;
    callee.sp = hs_sp(walk, frame);
    callee.fp = fp;
    if (frame->code == HS_NATIVE || (frame->state.interrupted && frame->code != HS_RICOCHET))
        return;
    for (int i = 0; i < CFI_WINDOW_COUNT; i++)
        describe(walk, area, i, "register save area word %d", i);
    for (const struct fixed_slot *slot = ricochet_slots; frame->code == HS_RICOCHET && slot->label;
         slot++)
        describe(walk, area, slot->index, "%s reg", slot->label);
    for (int i = 0; frame->code != HS_NMETHOD && i < ARGUMENT_HOME_WORDS; i++)
        describe(walk, area, CFI_WINDOW_COUNT + i, "callee_register_argument_save_area_words %d",
                 i);
}

static void report_with_slots(struct hs_walk *walk, const struct hs_frame *frame)
{
    const struct truestack_target *target = walk->guest.host->target;
    hs_report_methods(walk, frame);
    if (frame->code == HS_INTERPRETER)
        describe_interpreted(walk, frame);
    bool has_words = walk->arch == &hs_x86_64 && hs_is_entry_frame(walk, frame);
    for (int i = 0; has_words && i < CALL_STUB_WORDS; i++)
        describe(walk, hs_register(walk, frame, target->fp_register), -i, "call_stub word fp - %d",
                 i);
    if (target->stack_bias)
        describe_window(walk, frame);
}

static const char *open_walker(const struct truestack_target *target, const char *options,
                               void **state)
{
    (void)options;
    return hs_walker_open(target, &(struct hs_hooks){.report_methods = report_with_slots}, false,
                          state);
}

struct truestack_unwinder hs_with_slots(void)
{
    struct truestack_unwinder unwinder = hs_unwinder;
    unwinder.about = "also describes each frame's slots, as frame::describe does in JDK 17";
    unwinder.variants = NULL;
    unwinder.reports |= TRUESTACK_REPORTS_SLOTS;
    unwinder.open = open_walker;
    return unwinder;
}
