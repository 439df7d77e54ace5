#include "hotspot/anchors.h"

#include "hotspot/code_cache.h"
#include "hotspot/walker.h"

enum {
    THREAD_LIMIT = 1 << 16
};

/** The anchor of the thread whose stack holds `sp`, or 0. */
static uint64_t find_threads_anchor(struct hs_walk *walk, uint64_t sp)
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_structs *vm = walk->structs;
    uint64_t list = hs_word(guest, vm->statics.threads);
    int32_t count = hs_int(guest, list + vm->thread_list.length);
    uint64_t threads = hs_word(guest, list + vm->thread_list.threads);
    for (int i = 0; i < count && i < THREAD_LIMIT; i++) {
        uint64_t thread = hs_slot(walk, threads, i);
        if (hs_word(guest, thread + vm->thread.stack_base) - sp <=
            hs_word(guest, thread + vm->thread.stack_size))
            return thread + vm->thread.anchor;
    }
    return 0;
}

/**
 * The tables come first, because a signal may land after the anchor is set and before the call is
 * made. Where they fail, or lead to a call from Java, the thread's own anchor knows better.
 */
static bool needs_threads_anchor(struct hs_walk *walk, enum truestack_ending ending,
                                 const struct unwind_frame *caller)
{
    if (ending == TRUESTACK_COMPLETE || !hs_has_vm(walk))
        return false;
    if (ending == TRUESTACK_GAVE_UP)
        return true;
    struct hs_frame next;
    next.state = *caller;
    hs_find_code(walk, &next);
    return next.code != HS_NATIVE && !caller->interrupted;
}

enum truestack_ending hs_leave_by_anchors(struct hs_walk *walk, const struct hs_frame *frame,
                                          struct unwind_frame *caller)
{
    const struct hs_structs *vm = walk->structs;
    enum truestack_ending ending = TRUESTACK_COMPLETE;
    uint64_t anchor = 0;
    if (hs_is_entry_frame(walk, frame)) {
        anchor = walk->arch->call_wrapper(walk, frame) + vm->call_wrapper.anchor;
    } else {
        ending = hs_leave(walk, frame, caller);
        if (frame->code == HS_NATIVE && needs_threads_anchor(walk, ending, caller))
            anchor = find_threads_anchor(walk, hs_sp(walk, frame));
    }
    const struct truestack_target *target = walk->guest.host->target;
    uint64_t sp = anchor ? hs_word(&walk->guest, anchor + vm->anchor.sp) : 0;
    // Code with no window may have moved its sp or its link register, as only its tables say.
    if (!sp || (walk->arch->anchor_is_only_sp && ending == TRUESTACK_UNSTATED &&
                sp == caller->registers[target->sp_register]))
        return ending;
    walk->arch->follow_anchor(walk, frame, anchor, caller);
    walk->reached = caller->registers[target->sp_register] + target->stack_bias;
    return TRUESTACK_UNSTATED;
}
