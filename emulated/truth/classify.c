/* Calls, returns and jumps that stay within one chain. */
#include "emulated/truth/classify.h"

static struct effect effect_of(enum effect_kind kind, uint64_t resume)
{
    return (struct effect){.kind = kind, .resume = resume};
}

/** An entry point has no return address, whatever ld.so has left in the link register. */
static bool starts_program(const struct transfer_facts *facts)
{
    const struct module *module = facts->target->module;
    return !facts->chain->top && module && module->has_interpreter &&
           facts->target->pc == module->entry && facts->from->module != module;
}

static struct effect classify_call(const struct transfer_facts *facts)
{
    const struct guest *guest = facts->guest;
    const struct arch *arch = guest->arch;
    const struct site *from = facts->from;
    uint64_t target = facts->target->pc;
    if (arch->second_link_register &&
        guest_register(guest, arch->link_register) != from->pc + from->instruction.size) {
        uint64_t resume = guest_register(guest, arch->second_link_register);
        return effect_of(resume == target ? EFFECT_NONE : EFFECT_CALL_BY_SECOND_LINK, resume);
    }
    // A delay slot can undo the call: `restore`, or a move that puts the old %o7 back.
    if (from->instruction.has_delay_slot && sp_is_as_at_entry(facts) &&
        has_its_return_address_in_hand(facts))
        return effect_of(EFFECT_TAIL_CALL, 0);
    uint64_t resume = guest_resume_address(facts->guest);
    if (resume != target || function_begins_at_target(facts))
        return effect_of(EFFECT_CALL, resume);
    return effect_of(facts->target->function ? EFFECT_NONE : EFFECT_POSSIBLE_CALL, resume);
}

static bool is_plain_return(const struct transfer_facts *facts)
{
    if (!is_resumed(facts, facts->chain->top) || facts->opcode == TRANSFER_BRANCH)
        return false;
    if (facts->opcode == TRANSFER_RETURN || facts->pushed)
        return true;
    // Where calls push nothing, a tail call to the function that follows a never-returning call
    // has the same target and sp as a return.
    return !function_begins_at_target(facts) &&
           (facts->opcode == TRANSFER_INDIRECT_JUMP ||
            (facts->target->function && !target_is_in_own_function(facts)));
}

static enum effect_kind classify_jump_as_at_entry(const struct transfer_facts *facts)
{
    uint64_t target = facts->target->pc;
    bool leaves_function = facts->target->function
                               ? !target_is_in_own_function(facts)
                               : target < facts->chain->origin.entry || facts->target->was_called ||
                                     facts->opcode >= TRANSFER_INDIRECT_JUMP;
    if (leaves_function)
        return EFFECT_TAIL_CALL;
    return facts->opcode == TRANSFER_BRANCH ? EFFECT_NONE : EFFECT_POSSIBLE_TAIL_CALL;
}

static struct effect classify_jump(const struct transfer_facts *facts)
{
    const struct instruction *instruction = &facts->from->instruction;
    uint64_t next = facts->from->pc + instruction->size * (instruction->has_delay_slot ? 2UL : 1UL);
    if (facts->target->pc == next && !function_begins_at_target(facts))
        return effect_of(EFFECT_NONE, 0);
    if (sp_is_as_at_entry(facts) && has_its_return_address_in_hand(facts))
        return effect_of(classify_jump_as_at_entry(facts), 0);
    if (facts->opcode == TRANSFER_BRANCH)
        return effect_of(EFFECT_NONE, 0);
    if (guest_resume_address(facts->guest) == next && !target_is_in_own_function(facts))
        return effect_of(EFFECT_CALL, next);
    // With no symbol, a return address on top of the stack is evidence enough.
    bool is_tail_call =
        has_its_return_address_in_hand(facts) &&
        (function_begins_at_target(facts) || (facts->pushed && !facts->target->function));
    return effect_of(is_tail_call ? EFFECT_TAIL_CALL_WITH_ARGUMENTS : EFFECT_NONE, 0);
}

struct effect classify_transfer(const struct transfer_facts *facts)
{
    if (starts_program(facts))
        return effect_of(EFFECT_NEW_CONTEXT, 0);
    if (facts->opcode == TRANSFER_CALL)
        return classify_call(facts);
    if (is_plain_return(facts))
        return effect_of(EFFECT_RETURN, 0);
    if (facts->opcode < TRANSFER_INDIRECT_JUMP)
        return classify_jump(facts);
    struct effect effect = classify_non_local(facts);
    return effect.kind != EFFECT_NONE ? effect : classify_jump(facts);
}
