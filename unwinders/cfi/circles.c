#include "cfi/circles.h"

enum {
    /** How many steps of one walk may do anything but climb the stack. More would be a `hang`. */
    DETOUR_LIMIT = 4000
};

static uint64_t sp_of(const struct unwind_abi *abi, const struct unwind_frame *frame)
{
    return frame->registers[abi->sp_register];
}

/** Says whether the step moved up the stack, over the place that it took the way back from. */
static bool climbed(const struct cfi_walk *walk, const struct cfi_row *row,
                    const struct unwind_frame *caller)
{
    const struct cfi_trail *trail = &walk->trail;
    uint64_t low = sp_of(row->abi, walk->frame) + row->abi->stack_bias;
    uint64_t high = sp_of(row->abi, caller) + row->abi->stack_bias;
    if (row->window)
        return low < high && trail->cfa == high && trail->loss.status == CFI_OK;
    return trail->return_slot && trail->return_slot >= low && trail->return_slot < high;
}

static bool keeps_link_register(const struct cfi_row *row)
{
    struct cfi_rule rule = cfi_row_rule(row, row->return_column);
    return rule.kind == CFI_RULE_NONE || rule.kind == CFI_RULE_SAME_VALUE ||
           (rule.kind == CFI_RULE_REGISTER && rule.base == row->return_column);
}

static bool returns_to_itself(const struct cfi_walk *walk, const struct cfi_row *row,
                              const struct unwind_frame *caller)
{
    // A function's first instruction may well be the resume address of the call that reached it.
    const struct unwind_frame *frame = walk->frame;
    if (caller->pc != frame->pc)
        return false;
    if (caller->interrupted != frame->interrupted)
        return frame->interrupted && frame->pc != row->function.start &&
               sp_of(row->abi, caller) == sp_of(row->abi, frame);
    // A waiting frame's own call overwrote its link register, which now only leads back to it.
    return sp_of(row->abi, caller) == sp_of(row->abi, frame) ||
           (!frame->interrupted && keeps_link_register(row));
}

bool detours_add_position(struct detours *detours, struct position next)
{
    for (size_t i = 0; i < detours->ends.count; i++) {
        const struct position *end = &detours->ends.items[i];
        if (end->lookup_pc == next.lookup_pc && end->sp == next.sp)
            return false;
    }
    *VECTOR_ADD(&detours->ends) = next;
    return detours->ends.count <= DETOUR_LIMIT;
}

bool detours_add(struct detours *detours, const struct unwind_abi *abi,
                 const struct unwind_frame *caller)
{
    return detours_add_position(detours,
                                (struct position){unwind_lookup_pc(caller), sp_of(abi, caller)});
}

bool is_going_round(struct detours *detours, const struct cfi_walk *walk, const struct cfi_row *row,
                    const struct unwind_frame *caller)
{
    return !climbed(walk, row, caller) &&
           (returns_to_itself(walk, row, caller) || !detours_add(detours, row->abi, caller));
}
