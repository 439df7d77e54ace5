#include "emulated/truth/landing.h"

/** With no symbol, the target is taken to be in the function entered most closely below it. */
static bool target_may_be_in(const struct transfer_facts *facts, const struct true_frame *frame)
{
    uint64_t target = facts->target->pc;
    if (facts->target->function)
        return target_is_in_function_of(facts, frame->call_pc ? frame->call_pc : frame->pc);
    uint64_t other = frame->caller ? frame->caller->origin.entry : 0;
    return frame->origin.entry < target && (other < frame->origin.entry || other > target);
}

/** The sp of a function varies with alloca() and with the arguments that it pushes. */
static bool holds_sp(const struct transfer_facts *facts, const struct true_frame *frame)
{
    uint64_t sp = facts->sp;
    if (frame->sp_before_load && frame->sp_before_load <= sp && sp < frame->entry_sp)
        return true;
    if (sp < frame->sp || is_trampoline(frame))
        return false;
    return chain_is_on_entry_stack(facts->chain, frame) ? sp < frame->entry_sp
                                                        : sp < frame->sp + STACK_SWITCH_DISTANCE;
}

/** One that never returns need not keep its link register, as clang knows on ARM. */
static bool calls_without_frame(const struct transfer_facts *facts, const struct true_frame *frame)
{
    return !pushed_by_call(facts->guest->arch) && !facts->guest->arch->register_windows &&
           !frame->may_be_void && !frame->kept_link;
}

static enum fit fit_of(const struct transfer_facts *facts, const struct true_frame *frame)
{
    if (is_resumed(facts, frame))
        return FIT_RESUMED;
    bool has_same_sp = frame->sp == facts->sp;
    if (!has_same_sp && !holds_sp(facts, frame))
        return FIT_NONE;
    bool has_symbol = facts->target->function != NULL;
    bool was_returned_to = facts->target->was_returned_to;
    bool is_in_it = target_may_be_in(facts, frame);
    if (has_symbol && is_in_it)
        return FIT_FUNCTION;
    // A function that has made no frame shares its caller's sp, and seldom makes calls.
    if (frame->sp == frame->entry_sp && frame->caller)
        return is_in_it && (!was_returned_to || (!has_symbol && calls_without_frame(facts, frame)))
                   ? FIT_STACK
                   : FIT_NONE;
    // A function's cold part has another symbol than its call.
    return has_same_sp || was_returned_to || !has_symbol ? FIT_STACK : FIT_NONE;
}

static uint64_t entry_step(const struct true_frame *frame)
{
    return frame->caller ? frame->caller->call_step : frame->call_step;
}

struct landing seek_landing(const struct transfer_facts *facts, struct true_frame *innermost,
                            struct landing best)
{
    for (struct true_frame *frame = innermost; frame && frame->lowest_sp <= facts->sp;
         frame = frame->caller) {
        enum fit fit = fit_of(facts, frame);
        if (fit > best.fit ||
            (fit && fit == best.fit && entry_step(frame) > entry_step(best.frame)))
            best = (struct landing){fit, frame, innermost};
    }
    return best;
}
