/* Defects in walking Maxine's frames. The first seven are in its Inspector's walker. */
#include "broken/family.h"
#include "maxine/walker.h"

#define AARCH64_RET 0xd65f03c0U

enum {
    X86_RET_POPPING = 0xc2,
    X86_RET = 0xc3,
};

enum defect {
    MAXINE_COUNTS_LAST_KEPT,
    MAXINE_COUNTS_NONE,
    MAXINE_MARKS_FULL_STACK,
    MAXINE_OMITS_MARKER,
    MAXINE_IGNORES_LINK_REGISTER,
    MAXINE_SIZES_EPILOGUE,
    MAXINE_IDENTIFIES_BY_SP,
    MAXINE_ORDERS_ANCHORS,
    MAXINE_KEEPS_ADAPTER_FP,
    MAXINE_POPS_ARGUMENTS,
    MAXINE_FORGETS_BIAS,
    DEFECT_COUNT,
};

static uint64_t limit_for(enum defect defect)
{
    switch (defect) {
    case MAXINE_OMITS_MARKER:
        return 0;
    case MAXINE_COUNTS_NONE:
        return 1;
    case MAXINE_COUNTS_LAST_KEPT:
    case MAXINE_MARKS_FULL_STACK:
        return 2;
    default:
        return MANAGED_NO_LIMIT;
    }
}

static enum truestack_ending count_last_kept(const struct maxine_cursor *cursor, uint64_t count)
{
    return maxine_steps.finish(cursor, count + (count > cursor->walker->limit));
}

static enum truestack_ending count_none(const struct maxine_cursor *cursor, uint64_t count)
{
    return count > cursor->walker->limit ? maxine_truncate(cursor->host, 0) : TRUESTACK_COMPLETE;
}

static enum truestack_ending mark_full_stack(const struct maxine_cursor *cursor, uint64_t count)
{
    return maxine_steps.finish(cursor, count + (count == cursor->walker->limit));
}

static enum truestack_ending omit_marker(const struct maxine_cursor *cursor, uint64_t count)
{
    (void)count;
    return maxine_steps.finish(cursor, 0);
}

static bool ignore_link_register(struct truestack_walk *host, const struct maxine_frame *frame,
                                 struct maxine_exit *exit)
{
    bool ok = maxine_find_exit(host, frame, exit);
    if (ok && !exit->return_slot)
        exit->return_slot = frame->sp;
    return ok;
}

static bool size_epilogue(struct truestack_walk *host, const struct maxine_frame *frame,
                          struct maxine_exit *exit)
{
    bool is_x86_64 = host->target->link_register == TRUESTACK_NO_REGISTER;
    uint32_t code = 0;
    struct maxine_frame changed = *frame;
    if (frame->is_interrupted && !host->read(host, frame->pc, &code, is_x86_64 ? 1 : sizeof code))
        return false;
    if (is_x86_64 ? code == X86_RET || code == X86_RET_POPPING : code == AARCH64_RET)
        changed.is_interrupted = false;
    return maxine_find_exit(host, &changed, exit);
}

static bool keep_adapter_fp(struct truestack_walk *host, const struct maxine_frame *frame,
                            struct maxine_exit *exit)
{
    bool ok = maxine_find_exit(host, frame, exit);
    if (frame->routine.kind == MAXINE_BASELINE_TO_OPT)
        exit->fp_slot = 0;
    return ok;
}

static bool identify_by_sp(struct maxine_cursor *cursor, const struct maxine_exit *exit)
{
    struct maxine_exit changed = *exit;
    changed.caller_sp = cursor->frame.sp;
    return maxine_steps.report(cursor, &changed);
}

static bool forget_bias(struct maxine_cursor *cursor, const struct maxine_exit *exit)
{
    struct maxine_cursor changed = *cursor;
    changed.frame.fp -= cursor->host->target->stack_bias;
    bool ok = maxine_steps.report(&changed, exit);
    cursor->error = changed.error;
    return ok;
}

static bool order_anchors(struct maxine_cursor *cursor, const struct maxine_exit *exit)
{
    const struct maxine_frame from = cursor->frame;
    while (maxine_steps.advance(cursor, exit)) {
        if (cursor->is_done || from.routine.kind != MAXINE_ENTRY || cursor->frame.sp >= from.sp)
            return true;
        cursor->frame = from;
    }
    return false;
}

static bool pop_arguments(struct maxine_cursor *cursor, const struct maxine_exit *exit)
{
    struct maxine_exit changed = *exit;
    if (cursor->frame.routine.kind == MAXINE_BASELINE)
        changed.caller_sp += cursor->frame.routine.arguments_size;
    return maxine_steps.advance(cursor, &changed);
}

static struct maxine_steps steps_with(enum defect defect)
{
    struct maxine_steps steps = maxine_steps;
    switch (defect) {
    case MAXINE_COUNTS_LAST_KEPT:
        steps.finish = count_last_kept;
        break;
    case MAXINE_COUNTS_NONE:
        steps.finish = count_none;
        break;
    case MAXINE_MARKS_FULL_STACK:
        steps.finish = mark_full_stack;
        break;
    case MAXINE_OMITS_MARKER:
        steps.finish = omit_marker;
        break;
    case MAXINE_IGNORES_LINK_REGISTER:
        steps.find_exit = ignore_link_register;
        break;
    case MAXINE_SIZES_EPILOGUE:
        steps.find_exit = size_epilogue;
        break;
    case MAXINE_IDENTIFIES_BY_SP:
        steps.report = identify_by_sp;
        break;
    case MAXINE_ORDERS_ANCHORS:
        steps.advance = order_anchors;
        break;
    case MAXINE_KEEPS_ADAPTER_FP:
        steps.find_exit = keep_adapter_fp;
        break;
    case MAXINE_POPS_ARGUMENTS:
        steps.advance = pop_arguments;
        break;
    case MAXINE_FORGETS_BIAS:
        steps.report = forget_bias;
        break;
    default:
        break;
    }
    return steps;
}

static const char *open_defect(const struct truestack_target *target, int number, void **state)
{
    static struct maxine_steps variants[DEFECT_COUNT];
    enum defect defect = (enum defect)number;
    variants[defect] = steps_with(defect);
    return maxine_walker_open(target, &variants[defect], limit_for(defect), state);
}

static const struct family_defect defects[] = {
    {"maxine-omits-one-more", "keeps two frames, and counts the second among those left out",
     MAXINE_COUNTS_LAST_KEPT},
    {"maxine-omits-none", "keeps one frame, and says that it left out none", MAXINE_COUNTS_NONE},
    {"maxine-marks-full-stack", "keeps two frames, and calls a stack of just two truncated",
     MAXINE_MARKS_FULL_STACK},
    {"maxine-no-marker", "keeps no frames, and does not say that it left any out",
     MAXINE_OMITS_MARKER},
    {"maxine-ignores-lr", "reads a return address from the stack while it is in the link register",
     MAXINE_IGNORES_LINK_REGISTER},
    {"maxine-identity-is-sp", "identifies a frame by its sp, which its prologue moves",
     MAXINE_IDENTIFIES_BY_SP},
    {"maxine-orders-anchors", "passes over an anchor that is below the sp, as on another stack",
     MAXINE_ORDERS_ANCHORS},
    {"maxine-size-in-epilogue", "applies a frame's size at its return instruction",
     MAXINE_SIZES_EPILOGUE},
    {"maxine-adapter-fp", "does not restore the frame pointer that an adapter saved",
     MAXINE_KEEPS_ADAPTER_FP},
    {"maxine-pops-arguments", "gives a baseline method's caller the sp that the return will leave",
     MAXINE_POPS_ARGUMENTS},
    {"maxine-no-bias", "adds a slot's offset to the frame pointer without the stack bias",
     MAXINE_FORGETS_BIAS},
    {0},
};

static void declare(int number, struct truestack_unwinder *unwinder)
{
    if (number == MAXINE_IGNORES_LINK_REGISTER)
        unwinder->arches = "aarch64";
    else if (number == MAXINE_SIZES_EPILOGUE || number == MAXINE_KEEPS_ADAPTER_FP)
        unwinder->arches = "x86_64 aarch64";
    else if (number == MAXINE_FORGETS_BIAS)
        unwinder->arches = "sparcv9";
}

const struct family maxine_family = {&maxine_unwinder, open_defect, defects, declare};
