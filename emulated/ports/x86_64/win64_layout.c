#include "emulated/ports/x86_64/win64_layout.h"

enum {
    /** Shrink-wrapped saves take turns between this many chained entries. */
    LINK_COUNT = 2,
    /** So many calls and loads leave an epilog before them within SEH_EPILOG_DISTANCE_LIMIT. */
    SHORT_BODY_STEPS = 64,
};

uint32_t win64_machine_frame_size(const struct frame *frame)
{
    enum machine_frame kind = frame->function->win64.machine_frame;
    return kind == MACHINE_FRAME_NONE
               ? 0
               : MACHINE_FRAME_SIZE + (kind == MACHINE_FRAME_CODE) * WORD_SIZE;
}

static bool is_saved(const struct frame *frame, size_t index)
{
    for (size_t i = 0; i < frame->save_count; i++)
        if (frame->saves[i] == arch_x86_64.win64->callee_saved[index])
            return true;
    return frame->owed_saves >> index & 1;
}

uint32_t win64_home_register(const struct frame *frame, uint32_t word)
{
    if (!HAS_WORD(frame, HOME_SAVES) || word >= HOME_AREA_SIZE / WORD_SIZE)
        return NO_REGISTER;
    for (size_t i = 0; i < WIN64_SAVED_XMM6; i++)
        if (is_saved(frame, i) && word-- == 0)
            return arch_x86_64.win64->callee_saved[i];
    return NO_REGISTER;
}

static void add_slots(struct frame *frame, size_t first, size_t end, uint32_t size)
{
    uint32_t home_word = 0;
    for (size_t i = first; i < end; i++) {
        uint32_t reg = arch_x86_64.win64->callee_saved[i];
        if (!is_saved(frame, i) || reg == win64_home_register(frame, home_word++))
            continue;
        frame->depth = (uint32_t)round_up(frame->depth + size, size);
        frame_add_slot(frame, reg, frame->depth);
    }
}

static bool makes_calls(const struct function *function)
{
    return function->call_count || function->recurse || function->noreturn_call.text ||
           function->code_shape.neighbours;
}

static void place_slots(struct frame *frame)
{
    const struct function *function = frame->function;
    frame->slot_count = 0;
    frame->depth = WORD_SIZE + win64_machine_frame_size(frame);
    if (HAS_WORD(frame, PUSHED_FLAGS))
        frame->depth += WORD_SIZE;
    if (frame->frame_register)
        frame_add_slot(frame, frame->frame_register, frame->depth += WORD_SIZE);
    frame->save_depth = frame->depth;
    add_slots(frame, 0, WIN64_SAVED_XMM6, WORD_SIZE);
    if (function->win64.save_by == SAVE_BY_PUSH)
        frame->save_depth = frame->depth;
    add_slots(frame, WIN64_SAVED_XMM6, WIN64_SAVED_XMM6 + WIN64_VECTOR_COUNT, SEH_VECTOR_SIZE);

    frame->locals_offset = makes_calls(function) ? HOME_AREA_SIZE : 0;
    frame->depth += function->size + frame->locals_offset;
    if (frame->depth < frame->save_depth + function->win64.frame_offset)
        frame->depth = frame->save_depth + function->win64.frame_offset;
    if (frame->depth > frame->save_depth)
        frame->depth = (uint32_t)round_up(frame->depth, STACK_ALIGNMENT);
}

static void drop_if(struct frame *frame, bool applies, uint64_t words)
{
    if (applies)
        frame->win64_dialect &= ~words;
}

static bool pushes_registers(const struct frame *frame)
{
    return frame->slot_count > 0 && win64_is_pushed(frame, 0);
}

/** Whether the function's own prolog saves a register with `mov` or `movaps`. */
static bool prolog_moves(const struct frame *frame)
{
    for (size_t i = 0; i < frame->slot_count; i++)
        if (!win64_is_pushed(frame, i) && win64_link_of(frame, i) == 0)
            return true;
    return HAS_WORD(frame, HOME_SAVES);
}

static void fit_prolog_words(struct frame *frame)
{
    const struct function *function = frame->function;
    bool has_moved_slot = frame->slot_count > 0 && !win64_is_pushed(frame, frame->slot_count - 1);
    drop_if(frame, !pushes_registers(frame), WIN64_DIALECT(REX_PUSH) | WIN64_DIALECT(REX_POPS));
    drop_if(frame, win64_allocation(frame) != WORD_SIZE, WIN64_DIALECT(PUSH_RAX));
    // The offsets of saves count up from the frame register, so none can lie below it.
    drop_if(frame,
            !frame->frame_register || function->win64.frame_offset || has_moved_slot ||
                HAS_WORD(frame, HOME_SAVES),
            WIN64_DIALECT(EARLY_FRAME));
    drop_if(frame, win64_link_count(frame) > 0, WIN64_DIALECT(INDIRECT_ENTRY));
    // A second check of the depth would find its mark gone.
    drop_if(frame, frame->checks_depth, WIN64_DIALECT(RESTART));
    bool is_long = function->call_count + function->module_step_count > SHORT_BODY_STEPS ||
                   function->code_shape.unused_code;
    drop_if(frame, function->win64.is_version_2 && is_long, WIN64_DIALECT(RESTART));
}

static void fit_epilog_words(struct frame *frame)
{
    const uint64_t releases = WIN64_DIALECT_RANGE(WIDE_RELEASE, SUB_RELEASE);
    bool returns = frame->ending == ENDING_RETURN || frame->ending == ENDING_RETURN_OR_EXIT;
    bool jumps = frame->ending == ENDING_TAIL_CALL;
    drop_if(frame, !returns, WIN64_RETURNS);
    drop_if(frame, !jumps, WIN64_TAIL_JUMPS);
    drop_if(frame, !returns && !jumps, WIN64_DIALECT_RANGE(EARLY_EPILOG, BND));
    drop_if(frame, !frame->frame_register && !win64_allocation(frame), releases);
    drop_if(frame, HAS_WORD(frame, EARLY_EPILOG), WIN64_DIALECT(SHORT_JUMP));
    drop_if(frame, win64_machine_frame_size(frame),
            WIN64_DIALECT_RANGE(REUSED_SLOT, REX_POPS) | WIN64_DIALECT(BARE_MEMORY_JUMP));
    // Version 2 counts the bytes of each pop, and its epilogs begin after the release.
    drop_if(frame, frame->function->win64.is_version_2,
            WIN64_DIALECT(REX_POPS) | WIN64_DIALECT(REUSED_SLOT));
    // These two need a release that an unwinder knows. Windows does not know `lea` from r12.
    drop_if(frame, frame->win64_dialect & releases & ~WIN64_DIALECT(WIDE_RELEASE),
            WIN64_DIALECT(REUSED_SLOT));
    drop_if(frame, !prolog_moves(frame) || frame->frame_register == X86_64_R12,
            WIN64_DIALECT(REUSED_SLOT));
    drop_if(frame, frame->win64_dialect & WIN64_DIALECT_RANGE(MOV_RELEASE, SUB_RELEASE),
            WIN64_DIALECT(BARE_MEMORY_JUMP));
}

void win64_lay_out(struct frame *frame)
{
    drop_if(frame,
            !makes_calls(frame->function) || win64_machine_frame_size(frame) ||
                win64_home_register(frame, 0) == NO_REGISTER,
            WIN64_DIALECT(HOME_SAVES));
    place_slots(frame);
    // Version 2 tells pushed flags from an allocation by the pushes that follow.
    if (HAS_WORD(frame, PUSHED_FLAGS) && !pushes_registers(frame)) {
        frame->win64_dialect &= ~WIN64_DIALECT(PUSHED_FLAGS);
        place_slots(frame);
    }
    drop_if(frame, !win64_has_entry(frame), UINT64_MAX);
    fit_prolog_words(frame);
    fit_epilog_words(frame);
}

size_t win64_link_count(const struct frame *frame)
{
    bool is_chained = frame->function->win64.save_by == SAVE_BY_CHAIN && win64_has_entry(frame);
    return is_chained ? LINK_COUNT : 0;
}

size_t win64_link_of(const struct frame *frame, size_t slot)
{
    bool waits = win64_link_count(frame) > 0 && frame->slots[slot].reg < X86_64_XMM0;
    return waits ? 1 + slot % LINK_COUNT : 0;
}

int64_t win64_from_anchor(const struct frame *frame, int64_t depth)
{
    return HAS_WORD(frame, EARLY_FRAME)
               ? frame->save_depth - depth
               : frame->depth - depth - frame->function->win64.frame_offset;
}
