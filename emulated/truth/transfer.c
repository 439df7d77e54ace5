#include "emulated/truth/transfer.h"

#include "emulated/truth/logical.h"
#include "emulated/truth/moved_stack.h"
#include "emulated/truth/saves.h"

#include <stdlib.h>

static void drop_void_frame(struct chain *chain)
{
    chain->top->is_void = true;
    chain_unwind_to(chain, chain->top);
}

void follow_plain_instruction(struct chain *chain)
{
    const struct arch *arch = chain->guest->arch;
    if (!chain->top || !chain->top->may_be_void || !pushed_by_call(arch))
        return;
    thread_update_registers(chain->guest->thread, 1UL << arch->sp_register);
    if (guest_register(chain->guest, arch->sp_register) >= chain->top->sp)
        drop_void_frame(chain);
}

/** An alloca() of the distance to another stack moves there with no load of sp. */
static void notice_leap_of_sp(const struct chain *chain, struct true_frame *frame)
{
    uint64_t distance =
        frame->sp > frame->entry_sp ? frame->sp - frame->entry_sp : frame->entry_sp - frame->sp;
    if (frame->sp_before_load || distance <= STACK_SWITCH_DISTANCE ||
        chain_is_on_entry_stack(chain, frame))
        return;
    frame->sp_before_load = frame->entry_sp - STACK_SWITCH_DISTANCE;
}

/** With register windows, a function that has only moved its sp has made no frame. */
static bool has_made_no_frame(const struct transfer_facts *facts)
{
    const struct arch *arch = facts->guest->arch;
    if (!arch->register_windows)
        return sp_is_as_at_entry(facts);
    return facts->chain->top->registers[arch->fp_register - arch->callee_saved[0]] ==
           guest_register(facts->guest, arch->fp_register);
}

static bool call(struct chain *chain, const struct transfer_facts *facts, struct effect effect,
                 struct error *error)
{
    struct guest *guest = chain->guest;
    // A real callee makes itself a frame before it overwrites the link register.
    if (chain->top && chain->top->may_be_void && !facts->pushed && has_made_no_frame(facts) &&
        effect.kind != EFFECT_CALL_BY_SECOND_LINK)
        drop_void_frame(chain);
    struct true_frame *frame = chain_new_frame(chain, effect.resume, facts->sp + facts->pushed);
    notice_leap_of_sp(chain, frame);
    frame->call_pc = facts->from->pc;
    frame->may_be_void = effect.kind == EFFECT_POSSIBLE_CALL;
    if (effect.kind == EFFECT_CALL_BY_SECOND_LINK)
        frame->kept_link = guest_register(guest, guest->arch->link_register);
    facts->target->was_called |= !frame->may_be_void;
    struct site *site = guest_site_after(guest, (struct site *)facts->from, effect.resume);
    if (!site->call_pc) {
        site->call_pc = facts->from->pc;
        site->first_call_step = chain->step;
    }
    return chain_push(chain, frame, facts->target->pc, error);
}

static void note_changes(const struct guest *guest, struct true_frame *frame)
{
    for (size_t i = 0; i < guest->arch->callee_saved_count; i++)
        if (frame->registers[i] != guest_register(guest, guest->arch->callee_saved[i]))
            frame->changed |= 1U << i;
}

static void note_return(const struct transfer_facts *facts, struct true_frame *frame)
{
    frame->returned = true;
    facts->target->was_returned_to = true;
    note_changes(facts->guest, frame);
}

static void return_to(struct chain *chain, const struct transfer_facts *facts,
                      struct true_frame *frame)
{
    note_return(facts, frame);
    chain_note_handler_place(chain, frame);
    if (facts->sp > frame->sp)
        frame->sp_after_return = facts->sp;
    chain_unwind_to(chain, frame);
}

static void note_sp_at_tail_call(struct chain *chain, uint64_t sp)
{
    journal_set(&chain->guest->journal, &chain->top->sp_at_tail_call,
                sp == chain->top->sp ? 0 : sp);
}

static void tail_call(struct chain *chain, const struct transfer_facts *facts)
{
    note_sp_at_tail_call(chain, facts->sp + facts->pushed);
    chain_tail_call(chain, facts->sp + facts->pushed);
}

static void tail_call_with_arguments(struct chain *chain, const struct transfer_facts *facts)
{
    if (facts->pushed && function_begins_at_target(facts))
        tail_call(chain, facts);
    // It may as well be a jump to another part of one function, which has a frame by now.
    else if (facts->pushed || !has_saves_above(chain, facts->sp))
        note_sp_at_tail_call(chain, facts->sp + facts->pushed);
}

/** Copies what makes a frame, without its callee's saves. */
static struct true_frame plain_copy(const struct true_frame *frame)
{
    struct true_frame copy = *frame;
    copy.saves = NULL;
    copy.reached = NULL;
    copy.interrupted = NULL;
    return copy;
}

/** The chain whose innermost frame is at the target, in `frame`'s function or else in a new one. */
static struct reached *reached_at_target(const struct chain *chain,
                                         const struct transfer_facts *facts,
                                         const struct true_frame *frame)
{
    struct reached *reached = allocate(1, sizeof *reached);
    struct true_frame *target = chain_new_frame(chain, facts->target->pc, facts->sp);
    reached->frame = *target;
    free(target);
    reached->frame.call_pc = facts->target->call_pc;
    reached->frame.is_fresh = !facts->target->was_returned_to && !is_resumed(facts, frame);
    reached->frame.caller = frame ? frame->caller : NULL;
    reached->frame.origin =
        frame ? frame->origin : (struct origin){facts->target->pc, facts->target->pc, NULL};
    return reached;
}

/** Gives the function that is jumping its second true chain, at the stops before this one. */
static void note_reached(struct chain *chain, struct reached *reached)
{
    struct journal *journal = &chain->guest->journal;
    struct true_frame *left = chain->top;
    for (; left && left->may_be_void && left->caller; left = left->caller)
        left->is_void = true;
    reached->since = chain->running_since;
    if (left) {
        log_jump(&chain->log, left, reached, chain->step);
        // The journal takes it out for the later stops, and so puts it back for the earlier ones.
        left->reached = reached;
        JOURNAL_SET_POINTER(journal, left->reached, NULL);
    }
    journal_release_later(journal, reached, 0);
}

static bool land(struct chain *chain, const struct transfer_facts *facts, struct effect effect,
                 struct error *error)
{
    struct true_frame *frame = effect.frame;
    struct reached *reached = reached_at_target(chain, facts, frame);
    // A routine that switches to where it was itself suspended is in the chain only once.
    if (!frame->call_number && frame->caller)
        reached->frame = plain_copy(frame->caller);
    note_reached(chain, reached);
    if (effect.has_moved)
        effect.innermost = chain_take_from_thread(chain, effect.innermost, frame);
    if (effect.kind == EFFECT_CONTEXT_SWITCH &&
        !chain_switch(chain, facts->from, effect.innermost, error))
        return false;
    // A landing pad gets its arguments in its own window, which is changed while its frame waits.
    if (facts->from->instruction.closes_window)
        note_changes(facts->guest, frame);
    if (effect.has_moved)
        move_frames(chain, frame, facts->sp);
    if (is_resumed(facts, frame))
        return_to(chain, facts, frame);
    else
        chain_unwind_to(chain, frame);
    return true;
}

static bool enter_new_context(struct chain *chain, const struct transfer_facts *facts,
                              uint64_t resume, struct error *error)
{
    uint64_t sp = facts->sp + facts->pushed;
    struct reached *reached = reached_at_target(chain, facts, NULL);
    if (resume) {
        // No call made the root, so nothing owes it its registers.
        reached->root = (struct true_frame){.pc = resume,
                                            .sp = sp,
                                            .origin = {resume, resume, NULL},
                                            .returned = true,
                                            .changed = UINT32_MAX};
        memcpy(reached->root.registers, reached->frame.registers, sizeof reached->root.registers);
        reached->frame.caller = &reached->root;
    }
    note_reached(chain, reached);
    facts->target->was_called = true;
    if (!chain_switch(chain, facts->from, NULL, error))
        return false;
    uint64_t outermost = resume ? resume : facts->target->pc;
    chain_enter(chain, (struct origin){outermost, outermost, NULL}, sp);
    return !resume ||
           chain_push(chain, chain_new_frame(chain, resume, sp), facts->target->pc, error);
}

/** Its callers are gone, so the handler is the root of a new chain. */
static bool revive_handler(struct chain *chain, const struct transfer_facts *facts,
                           struct error *error)
{
    const struct handler_place *place =
        chain_find_handler_place(chain, facts->target->pc, facts->sp);
    struct reached *reached = reached_at_target(chain, facts, NULL);
    reached->frame.origin = place->origin;
    note_reached(chain, reached);
    if (!chain_switch(chain, facts->from, NULL, error))
        return false;
    chain_enter(chain, place->origin, place->entry_sp);
    return true;
}

/** Ends the call that only served the jump, which leaves that jump to be followed. */
static void end_detour(struct chain *chain, struct transfer_facts *facts)
{
    chain->top->was_detour = true;
    note_reached(chain, reached_at_target(chain, facts, chain->top));
    chain_unwind_to(chain, chain->top);
    facts->opcode = TRANSFER_INDIRECT_JUMP;
}

static bool follow_effect(struct chain *chain, const struct transfer_facts *facts,
                          struct effect effect, struct error *error)
{
    const struct image *image = facts->guest->image;
    switch (effect.kind) {
    case EFFECT_NONE:
        return true;
    case EFFECT_POSSIBLE_TAIL_CALL:
        journal_set(&chain->guest->journal, &chain->origin.landing, facts->target->pc);
        return true;
    case EFFECT_TAIL_CALL:
        tail_call(chain, facts);
        return true;
    case EFFECT_TAIL_CALL_WITH_ARGUMENTS:
        tail_call_with_arguments(chain, facts);
        return true;
    case EFFECT_CALL:
    case EFFECT_CALL_BY_SECOND_LINK:
    case EFFECT_POSSIBLE_CALL:
        return call(chain, facts, effect, error);
    case EFFECT_RETURN:
        return_to(chain, facts, chain->top);
        return true;
    case EFFECT_NON_LOCAL_JUMP:
    case EFFECT_CONTEXT_SWITCH:
        return land(chain, facts, effect, error);
    case EFFECT_NEW_CONTEXT:
        return enter_new_context(chain, facts, effect.resume, error);
    case EFFECT_REVIVAL:
        return revive_handler(chain, facts, error);
    default:
        return FAIL(error,
                    "cannot follow the jump from %s to %s: its stack pointer, 0x%lx, belongs to no "
                    "frame that a call made",
                    image_describe(image, facts->from->pc).text,
                    image_describe(image, facts->target->pc).text, facts->sp);
    }
}

static bool follow_noted_call(struct chain *chain, struct transfer_facts facts,
                              const struct code_position *position, struct error *error)
{
    uint64_t resume = position->resume;
    if (position->transfer == NOTED_CALL_BY_REGISTER) {
        thread_update_registers(chain->guest->thread, 1UL << position->link);
        resume = guest_register(facts.guest, position->link);
        facts.pushed = 0;
    }
    return call(
        chain, &facts,
        (struct effect){EFFECT_CALL, .resume = resume ? resume : guest_resume_address(facts.guest)},
        error);
}

/** A runtime's builder has said what this transfer is. */
static bool follow_noted(struct chain *chain, const struct transfer_facts *facts,
                         const struct code_position *position, struct error *error)
{
    enum noted_transfer noted = position->transfer;
    if (noted == NOTED_CALL || noted == NOTED_CALL_BY_REGISTER)
        return follow_noted_call(chain, *facts, position, error);
    if (noted == NOTED_TAIL_CALL)
        chain_tail_call(chain, chain->entry_sp);
    if (noted != NOTED_RETURN)
        return true;
    if (!chain->top || chain->top->interrupted)
        return FAIL_HARNESS(error, "the return that is noted at %s ends no call",
                            image_describe(facts->guest->image, facts->from->pc).text);
    note_return(facts, chain->top);
    chain_unwind_to(chain, chain->top);
    return true;
}

/**
 * SPARC's setjmp() and getcontext() are leaves that save a pc within themselves. To go there is to
 * land where the leaf will return to, and to be in a call of it once more.
 */
static bool reenters_leaf(const struct transfer_facts *facts)
{
    const struct instruction *target = &facts->target->instruction;
    return facts->from->instruction.is_context_trap && target->transfer == TRANSFER_RETURN &&
           !target->closes_window;
}

static bool reenter_leaf(struct chain *chain, struct transfer_facts facts, struct error *error)
{
    const struct site *leaf = facts.target;
    facts.target = guest_decoded_site(chain->guest, guest_resume_address(chain->guest));
    facts.opcode = TRANSFER_RETURN;
    if (!follow_effect(chain, &facts, classify_transfer(&facts), error))
        return false;
    struct true_frame *frame = chain_new_frame(chain, facts.target->pc, facts.sp);
    frame->call_pc = facts.target->call_pc;
    return chain_push(chain, frame, leaf->function ? leaf->function->address : leaf->pc, error);
}

bool follow_signal_return(struct chain *chain, struct true_frame *frame, uint64_t target,
                          struct error *error)
{
    const struct arch *arch = chain->guest->arch;
    uint64_t new_sp = guest_register(chain->guest, arch->sp_register);
    uint64_t pc = frame->pc;
    uint64_t sp = frame->sp;
    uint64_t old_link = pushed_by_call(arch)
                            ? 0
                            : frame->interrupted->value[arch->link_register].low & ~arch->mode_mask;
    chain_unwind_to(chain, frame);
    if (target == pc || guest_resume_address(chain->guest) != pc ||
        (pushed_by_call(arch) ? new_sp >= sp
                              : old_link + arch->return_offset == pc && new_sp == sp))
        return true;
    struct true_frame *caller = chain_new_frame(chain, pc, sp);
    // No unwinder can tell this from a return address, so the table answers for the byte before.
    caller->call_pc = pc - 1;
    return chain_push(chain, caller, target, error);
}

bool follow_transfer(struct chain *chain, const struct site *from, struct error *error)
{
    struct guest *guest = chain->guest;
    const struct code_position *position =
        guest->image->runtime ? noted_position_at(guest, from) : NULL;
    enum noted_transfer noted = position ? position->transfer : NOTED_NOTHING;
    if (noted == NOTED_NOTHING && is_plainly_local(chain, from))
        return true;
    thread_update_registers(guest->thread, chain->frame_registers);
    struct transfer_facts facts = {
        .chain = chain,
        .guest = guest,
        .from = from,
        .opcode = from->instruction.transfer,
        .target = guest->thread->site,
        .sp = guest_register(guest, guest->arch->sp_register),
        .pushed = pushed_by_call(guest->arch),
    };
    if (noted != NOTED_NOTHING)
        return follow_noted(chain, &facts, position, error);
    if (reenters_leaf(&facts))
        return reenter_leaf(chain, facts, error);
    struct effect effect = classify_transfer(&facts);
    if (effect.kind == EFFECT_DETOUR) {
        end_detour(chain, &facts);
        effect = classify_transfer(&facts);
    }
    return follow_effect(chain, &facts, effect, error);
}
