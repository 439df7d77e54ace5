/*
 * Names what a transfer of control did, by where it went and the sp that it left, and not by its
 * opcode. Nothing here changes the chain. README.md has the same kinds as a table.
 */
#pragma once

#include "emulated/truth/chain.h"

/** The guest has just arrived at the target of the instruction at `from`. */
struct transfer_facts {
    const struct chain *chain;
    const struct guest *guest;
    const struct site *from;
    enum transfer opcode;
    struct site *target;
    uint64_t sp;
    /** Bytes that a call pushes. */
    uint64_t pushed;
};

enum effect_kind {
    /** It stays in its function. */
    EFFECT_NONE,
    /** With the stack as at entry, it goes to code that no symbol shows to be a function. */
    EFFECT_POSSIBLE_TAIL_CALL,
    EFFECT_TAIL_CALL,
    /** It goes to a function with the return address in hand, but with another sp than at entry. */
    EFFECT_TAIL_CALL_WITH_ARGUMENTS,
    EFFECT_CALL,
    /** It goes to a routine that does a part of its caller's prologue. */
    EFFECT_CALL_BY_SECOND_LINK,
    /** It calls the next instruction. Only what follows can tell whether it just reads the pc. */
    EFFECT_POSSIBLE_CALL,
    EFFECT_RETURN,
    /** It returns to an address that it put in place of its own, as a retpoline does. */
    EFFECT_DETOUR,
    /** It goes on in `frame`, further out in the running chain. */
    EFFECT_NON_LOCAL_JUMP,
    /** It goes on in `frame`, in the suspended chain whose innermost frame is `innermost`. */
    EFFECT_CONTEXT_SWITCH,
    /** It enters a function on a stack that something like makecontext() prepared. */
    EFFECT_NEW_CONTEXT,
    /** It goes on in a signal handler that has returned, as coroutines made by sigaltstack() do. */
    EFFECT_REVIVAL,
    EFFECT_UNKNOWN,
};

struct effect {
    enum effect_kind kind;
    /** For a call or a new context: where the function will return to, or 0. */
    uint64_t resume;
    struct true_frame *frame;
    struct true_frame *innermost;
    /** The stack of `frame` may have been another thread's, or copied to where the sp now is. */
    bool has_moved;
};

/** Says, with no need of the registers, that the transfer has no effect. Most have none. */
static inline bool is_plainly_local(const struct chain *chain, const struct site *from)
{
    const struct site *target = chain->guest->thread->site;
    if (from->instruction.transfer > TRANSFER_JUMP || (chain->top && target->pc == chain->top->pc))
        return false;
    return target->function ? target->function == from->function
                            : from->instruction.transfer == TRANSFER_BRANCH &&
                                  !target->was_called && target->pc >= chain->origin.entry;
}

struct effect classify_transfer(const struct transfer_facts *facts);

/** For an indirect transfer that is no plain return. EFFECT_NONE if it stays in its frame. */
struct effect classify_non_local(const struct transfer_facts *facts);

static inline const struct symbol *function_at(const struct guest *guest, uint64_t pc)
{
    const struct module *module = memory_module_at(guest->map, pc);
    return module ? module_function_at(module, pc) : NULL;
}

static inline bool function_begins_at_target(const struct transfer_facts *facts)
{
    const struct symbol *function = facts->target->function;
    return function ? function->address == facts->target->pc : facts->target->was_called;
}

static inline bool target_is_in_function_of(const struct transfer_facts *facts, uint64_t pc)
{
    return facts->target->function && facts->target->function == function_at(facts->guest, pc);
}

static inline bool target_is_in_own_function(const struct transfer_facts *facts)
{
    return facts->target->function && facts->target->function == facts->from->function;
}

static inline bool has_its_return_address_in_hand(const struct transfer_facts *facts)
{
    return facts->chain->top && guest_resume_address(facts->guest) == facts->chain->top->pc;
}

static inline bool sp_is_as_at_entry(const struct transfer_facts *facts)
{
    const struct chain *chain = facts->chain;
    uint64_t sp = facts->sp + facts->pushed;
    return chain->top && (sp == chain->top->sp || sp == chain->entry_sp);
}

static inline bool is_resumed(const struct transfer_facts *facts, const struct true_frame *frame)
{
    return frame && frame->pc == facts->target->pc &&
           frame->sp + facts->from->instruction.pops == facts->sp;
}
