/* Jumps that leave their frame: longjmp, exceptions, retpolines and context switches. */
#include "emulated/truth/moved_stack.h"

enum {
    /** How far from its call a retpoline's return may lie. */
    DETOUR_REACH = 64,
    /** How much data after its call a return may skip. */
    INLINE_DATA_LIMIT = 64,
    /** Of the sp before a call, in every ABI that we run. */
    CALL_ALIGNMENT = 16,
};

static const struct effect stays = {.kind = EFFECT_NONE};

static bool some_register_holds(const struct guest *guest, uint64_t value)
{
    thread_update_registers(guest->thread, ALL_REGISTERS);
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++)
        if (guest_register(guest, number) == value)
            return true;
    return false;
}

static bool is_code(const struct guest *guest, uint64_t address)
{
    size_t available = 0;
    return memory_span(guest->map, address, ACCESS_EXECUTE, &available) != NULL;
}

/** It returns through its own slot, from code that its caller reached by a short call. */
static bool is_detour(const struct transfer_facts *facts)
{
    const struct chain *chain = facts->chain;
    const struct symbol *function = facts->from->function;
    return facts->pushed && facts->opcode == TRANSFER_RETURN && chain->top &&
           facts->sp == chain->top->sp && !chain->sp_before_load &&
           facts->from->pc - chain->top->pc < DETOUR_REACH &&
           (!function || function == function_at(facts->guest, chain->top->call_pc) ||
            !facts->target->was_returned_to);
}

/** True if the running function has made a frame, and has set a saved register to point at it. */
static bool keeps_pointer_to_its_frame(const struct transfer_facts *facts)
{
    const struct chain *chain = facts->chain;
    const struct arch *arch = facts->guest->arch;
    if (chain->sp_before_load + facts->pushed >= chain->entry_sp)
        return false;
    for (size_t i = 0; i < arch->callee_saved_count; i++) {
        uint64_t value = guest_register(facts->guest, arch->callee_saved[i]);
        // Some frame pointers point just past their frame.
        uint64_t end = chain->entry_sp + (arch->callee_saved[i] == arch->fp_register);
        if (value >= chain->sp_before_load && value < end &&
            (!chain->top || value != chain->top->registers[i]))
            return true;
    }
    return false;
}

/**
 * Where calls push nothing, a jump with the caller's sp is a tail call or a leaf's jump table,
 * unless there is a sign that it goes into the caller.
 */
static bool goes_into_caller(const struct transfer_facts *facts)
{
    const struct chain *chain = facts->chain;
    if (function_begins_at_target(facts) || target_is_in_own_function(facts))
        return false;
    if (facts->target->was_returned_to || target_is_in_function_of(facts, chain->top->call_pc))
        return true;
    if (facts->opcode == TRANSFER_RETURN)
        return !has_its_return_address_in_hand(facts) ||
               facts->target->pc - chain->top->pc <= INLINE_DATA_LIMIT;
    // An epilogue gets back to its caller's sp by adding, or by closing a register window.
    return chain->loaded_sp == facts->sp && !facts->target->function &&
           !(facts->guest->arch->register_windows && has_its_return_address_in_hand(facts));
}

/** False for jump tables and tail calls, which are most of the indirect jumps. */
static bool may_leave_its_frame(const struct transfer_facts *facts)
{
    const struct chain *chain = facts->chain;
    const struct true_frame *top = chain->top;
    uint64_t sp = facts->sp;
    if (sp_is_as_at_entry(facts) && facts->pushed && has_its_return_address_in_hand(facts))
        return false;
    if (sp_is_as_at_entry(facts) && !facts->pushed && facts->target->pc != top->pc)
        return goes_into_caller(facts);
    if (top && facts->target->pc == top->pc)
        return facts->opcode == TRANSFER_RETURN || !function_begins_at_target(facts);
    if (target_is_in_own_function(facts) && facts->opcode != TRANSFER_RETURN &&
        (!chain->sp_before_load || sp == chain->sp_before_load))
        return false;
    if (chain->sp_before_load && sp >= chain->sp_before_load && sp < chain->entry_sp)
        return false;
    struct landing outer = seek_landing(facts, chain->top, (struct landing){0});
    if (!chain->sp_before_load)
        return top && (sp >= chain->entry_sp || landing_has_same_sp(facts, outer));
    // A register that a jump has restored may point into the jumping frame by chance.
    return outer.frame || !keeps_pointer_to_its_frame(facts);
}

/** True if the target is a function's entry. `landing` is the best so far. */
static bool enters_function(const struct transfer_facts *facts, struct landing landing)
{
    if (facts->target->was_returned_to || landing.fit == FIT_RESUMED)
        return false;
    if (facts->target->function || facts->target->was_called)
        return function_begins_at_target(facts);
    // With no symbol, its return address tells: one that no call has made, or none. But where that
    // is the word on top of the stack, it may be any local variable of a frame that fits.
    bool is_running = landing.innermost == facts->chain->top && landing_has_same_sp(facts, landing);
    if (facts->pushed && landing.frame &&
        (is_running || (facts->sp + facts->pushed) % CALL_ALIGNMENT))
        return false;
    uint64_t resume = guest_resume_address(facts->guest);
    // A hand-written switch may set up no return address: it returns to the function, or leaves
    // the slot as it was. Then no call resumes at the target, and no frame waits with the sp.
    if (facts->chain->sp_before_load && !facts->target->call_pc &&
        !landing_has_same_sp(facts, landing) &&
        (facts->pushed ? (facts->sp + facts->pushed) % CALL_ALIGNMENT == 0
                       : resume == facts->target->pc))
        return true;
    const struct site *site = guest_find_site(facts->guest, resume);
    return resume == facts->guest->arch->return_offset ||
           (resume != facts->target->pc && is_code(facts->guest, resume) &&
            !(site && site->call_pc));
}

static struct effect entry_to_function(const struct transfer_facts *facts)
{
    uint64_t resume = guest_resume_address(facts->guest);
    // A tail call, or a call made by hand, may be made on another stack.
    if (!facts->chain->sp_before_load || has_its_return_address_in_hand(facts) ||
        (resume == facts->from->pc + facts->from->instruction.size && resume != facts->target->pc))
        return stays;
    bool has_root = resume != facts->target->pc && is_code(facts->guest, resume);
    return (struct effect){EFFECT_NEW_CONTEXT, .resume = has_root ? resume : 0};
}

static struct effect jump_to(const struct transfer_facts *facts, struct landing landing)
{
    bool is_running = landing.innermost == facts->chain->top;
    return (struct effect){is_running ? EFFECT_NON_LOCAL_JUMP : EFFECT_CONTEXT_SWITCH,
                           .frame = landing.frame, .innermost = landing.innermost};
}

/** True if it has popped its return address, or moved it, and still means to use it. */
static bool carries_its_return_address(const struct transfer_facts *facts)
{
    const struct chain *chain = facts->chain;
    if (!chain->top || chain->sp_before_load || facts->opcode == TRANSFER_RETURN ||
        facts->target->pc == chain->top->pc || facts->target->was_returned_to)
        return false;
    return has_its_return_address_in_hand(facts) ||
           (facts->pushed && some_register_holds(facts->guest, chain->top->pc));
}

static bool revives_handler(const struct transfer_facts *facts, struct landing landing)
{
    const struct handler_place *place =
        chain_find_handler_place(facts->chain, facts->target->pc, facts->sp);
    // The frame that holds the sp is the handler's own, if it lives, or else surrounds its stack.
    return place && facts->chain->sp_before_load &&
           !(landing.frame && (landing.frame->entry_sp == place->entry_sp ||
                               landing.frame->origin.entry == place->origin.entry));
}

struct effect classify_non_local(const struct transfer_facts *facts)
{
    const struct chain *chain = facts->chain;
    const struct true_frame *top = chain->top;
    if (is_detour(facts))
        return (struct effect){.kind = EFFECT_DETOUR};
    struct landing landing = seek_landing(
        facts, suspended_near(&chain->suspended, facts->guest, facts->sp), (struct landing){0});
    if (landing.fit == FIT_RESUMED && chain->sp_before_load && !sp_is_as_at_entry(facts))
        return jump_to(facts, landing);
    if (!may_leave_its_frame(facts) || carries_its_return_address(facts))
        return stays;

    landing = seek_landing(facts, chain->top, landing);
    if (enters_function(facts, landing))
        return entry_to_function(facts);
    struct suspended_cursor cursor = {0};
    while (chain->sp_before_load && !landing_has_same_sp(facts, landing) &&
           suspended_next(&chain->suspended, &cursor))
        landing = seek_landing(facts, cursor.innermost, landing);
    struct landing moved =
        chain->sp_before_load && facts->target->call_pc && !landing_has_same_sp(facts, landing)
            ? seek_moved_frame(facts)
            : (struct landing){0};
    if (moved.frame) {
        struct effect effect = jump_to(facts, moved);
        effect.has_moved = true;
        return effect;
    }
    if (!landing_has_same_sp(facts, landing) && revives_handler(facts, landing))
        return (struct effect){.kind = EFFECT_REVIVAL};

    // A callee may pop arguments, or allocate for its caller as alloca() does.
    if (top && facts->target->pc == top->pc && !landing_has_same_sp(facts, landing))
        return (struct effect){.kind = EFFECT_RETURN};
    bool is_in_own_function = target_is_in_own_function(facts) &&
                              facts->opcode != TRANSFER_RETURN &&
                              (landing.fit < FIT_FUNCTION || landing.innermost == top);
    // The fault that follows a jump to no code is the better message.
    if (is_in_own_function || (!landing.frame && !facts->target->instruction.size))
        return stays;
    return landing.frame ? jump_to(facts, landing) : (struct effect){.kind = EFFECT_UNKNOWN};
}
