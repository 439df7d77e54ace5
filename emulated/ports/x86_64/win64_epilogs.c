#include "emulated/ports/x86_64/win64_epilogs.h"

#include "emulated/ports/x86_64/win64_layout.h"
#include "emulated/ports/x86_64/win64_mnemonics.h"

enum {
    /** Takes what an epilog pops only to be rid of it. */
    DISCARD = X86_64_RCX,
    NEW_RSP = X86_64_R10,
    /** Holds the frame's value from its first pass to its second. */
    RESTART_MARK = X86_64_RDX,
    THUNK = X86_64_RAX,
};

static int64_t home_offset(const struct frame *frame, uint32_t word)
{
    return win64_from_anchor(frame, -(int64_t)word * WORD_SIZE);
}

static void move_from_slots(struct code *code, const struct frame *frame, size_t link)
{
    for (size_t i = frame->slot_count; i-- > 0 && !win64_is_pushed(frame, i);) {
        uint32_t reg = frame->slots[i].reg;
        int64_t offset = win64_from_anchor(frame, frame->slots[i].depth);
        if (win64_link_of(frame, i) == link && reg >= X86_64_XMM0)
            move_vector(code, OP_MOVAPS_LOAD, reg, win64_anchor(frame), offset);
        else if (win64_link_of(frame, i) == link)
            load(code, reg, win64_anchor(frame), offset);
    }
}

/** From here on the prolog's codes are wrong, so the next instruction must begin the epilog. */
static void overwrite_slot(struct code *code, const struct frame *frame)
{
    int64_t offset = home_offset(frame, 0);
    for (size_t i = 0; i < frame->slot_count; i++)
        if (!win64_is_pushed(frame, i) && win64_link_of(frame, i) == 0)
            offset = win64_from_anchor(frame, frame->slots[i].depth);
    store(code, win64_anchor(frame), offset, RSP);
}

/** An epilog cannot pop a machine frame, so one `add` goes back to the real return address. */
static void release_machine_frame(struct code *code, const struct frame *frame)
{
    if (frame->frame_register)
        lea(code, RSP, frame->frame_register, win64_from_anchor(frame, frame->depth));
    for (size_t i = frame->slot_count; i-- > 0;)
        if (win64_is_pushed(frame, i))
            load(code, frame->slots[i].reg, RSP, frame->depth - frame->slots[i].depth);
    op_constant(code, ADD, RSP, frame->depth - WORD_SIZE);
}

/** Brings rsp up to the last push. */
static void release_allocation(struct code *code, const struct frame *frame)
{
    int64_t size = win64_allocation(frame);
    int64_t to_pushes = win64_from_anchor(frame, frame->save_depth);
    bool is_wide = HAS_WORD(frame, WIDE_RELEASE);
    bool is_arithmetic = HAS_WORD(frame, ADD_RELEASE) || HAS_WORD(frame, SUB_RELEASE);
    if (HAS_WORD(frame, MOV_RELEASE)) {
        lea(code, NEW_RSP, win64_anchor(frame), to_pushes);
        mov(code, RSP, NEW_RSP);
        return;
    }
    if (frame->frame_register) {
        lea_with_displacement(code, RSP, frame->frame_register,
                              is_arithmetic ? to_pushes - size : to_pushes, is_wide);
        if (!is_arithmetic)
            return;
    }
    if (HAS_WORD(frame, SUB_RELEASE))
        op_constant(code, SUB, RSP, -size);
    else if (is_wide)
        op_wide_constant(code, ADD, RSP, size);
    else if (HAS_WORD(frame, PUSH_RAX) && !is_arithmetic)
        pop(code, DISCARD);
    else if (size > 0)
        op_constant(code, ADD, RSP, size);
    else if (HAS_WORD(frame, FALSE_EPILOGS))
        op_constant(code, ADD, DISCARD, WORD_SIZE);
}

static void release_frame(struct code *code, const struct frame *frame)
{
    if (HAS_WORD(frame, REUSED_SLOT))
        overwrite_slot(code, frame);
    release_allocation(code, frame);
    uint64_t first_pop = code_address(code);
    for (size_t i = frame->slot_count; i-- > 0;)
        if (win64_is_pushed(frame, i))
            put_short(code, HAS_WORD(frame, REX_POPS) ? REX_W : 0, OP_POP, frame->slots[i].reg);
    if (HAS_WORD(frame, PUSHED_FLAGS))
        pop(code, DISCARD);
    if (frame->function->win64.is_version_2 && win64_has_entry(frame))
        seh_epilog(&code->seh, first_pop, code_address(code));
}

/** All of an epilog for the function's own prolog, up to the opcode of its ending. */
static void undo_prolog(struct code *code, const struct frame *frame)
{
    uint32_t reg = 0;
    move_from_slots(code, frame, 0);
    for (uint32_t word = 0; (reg = win64_home_register(frame, word)) != NO_REGISTER; word++)
        load(code, reg, win64_anchor(frame), home_offset(frame, word));
    (win64_machine_frame_size(frame) ? release_machine_frame : release_frame)(code, frame);
    if (HAS_WORD(frame, BND))
        put_byte(code, PREFIX_BND);
}

void win64_restart_once(struct code *code, const struct frame *frame)
{
    struct label second_pass = code_new_label(code);
    mov_constant(code, SCRATCH, frame->value);
    op(code, CMP, RESTART_MARK, SCRATCH);
    jump_if(code, EQUAL, second_pass);
    mov(code, RESTART_MARK, SCRATCH);
    undo_prolog(code, frame);
    jump_to(code, code->entry);
    code_place(code, second_pass);
    op(code, XOR, RESTART_MARK, RESTART_MARK);
}

static void undo_chained_prologs(struct code *code, const struct frame *frame)
{
    struct seh *seh = &code->seh;
    if (HAS_WORD(frame, INDIRECT_ENTRY))
        seh_chain(seh, seh_current(seh)->primary, code_address(code), SEH_NO_LIMIT);
    for (size_t link = win64_link_count(frame); link > 0; link--) {
        move_from_slots(code, frame, link);
        seh_chain(seh, seh_current(seh)->primary + link - 1, code_address(code), SEH_NO_LIMIT);
    }
}

/** What follows stands for more of the body. In version 2 it is as much as there can be. */
static void end_epilog(struct code *code, const struct frame *frame)
{
    if (!HAS_WORD(frame, EARLY_EPILOG))
        return;
    const struct seh_entry *entry = seh_current(&code->seh);
    uint64_t from =
        entry->epilog_count ? code->seh.epilogs.items[entry->first_epilog] : code_address(code);
    fill_with_traps(code, from + SEH_EPILOG_DISTANCE_LIMIT);
}

static void leave_by_return(struct code *code, const struct frame *frame)
{
    undo_prolog(code, frame);
    if (HAS_WORD(frame, REP_RET))
        put_byte(code, PREFIX_REP);
    put_byte(code, HAS_WORD(frame, RET_IMM) ? OP_RET_POPPING : OP_RET);
    if (HAS_WORD(frame, RET_IMM))
        bytes_add_word(&code->text, sizeof(uint16_t), 0);
    end_epilog(code, frame);
}

static void leave_by_jump(struct code *code, const struct frame *frame)
{
    bool is_far = code_is_far(code, frame->target);
    if (is_far)
        mov_address(code, SCRATCH, frame->target);
    undo_prolog(code, frame);
    if (is_far)
        jump_through(code, REX_W, MOD_REGISTER, SCRATCH);
    else
        jmp(code, frame->target);
    end_epilog(code, frame);
}

/** The thunk follows the function's entry, so that every form of jump can reach any target. */
static void leave_by_thunk(struct code *code, const struct frame *frame)
{
    bool is_bare = HAS_WORD(frame, BARE_IMPORT_JUMP) || HAS_WORD(frame, BARE_MEMORY_JUMP);
    bool is_through_memory = HAS_WORD(frame, MEMORY_JUMP) || HAS_WORD(frame, BARE_MEMORY_JUMP);
    uint64_t pointer = mov_pointer(code, THUNK);
    if (is_through_memory)
        mov_constant(code, THUNK, pointer);
    undo_prolog(code, frame);
    if (HAS_WORD(frame, SHORT_JUMP))
        jump_to_next(code);
    else if (HAS_WORD(frame, REGISTER_JUMP))
        jump_through(code, REX_W, MOD_REGISTER, THUNK);
    else if (is_through_memory)
        jump_through(code, is_bare ? 0 : REX_W, MOD_MEMORY, THUNK);
    else
        jump_through_pointer(code, is_bare ? 0 : REX_W, pointer);
    end_epilog(code, frame);
    seh_endproc(&code->seh, code_address(code));
    aim_pointer(code, pointer);
    x86_64_jump(code, frame->target);
}

static void exit_if_marked(struct code *code, const struct frame *frame)
{
    struct label unmarked = code_new_label(code);
    lea(code, SCRATCH, win64_anchor(frame), win64_from_anchor(frame, WORD_SIZE));
    op(code, CMP, SCRATCH, EXIT_MARK);
    jump_if(code, NOT_EQUAL, unmarked);
    x86_64_system_call(code, X86_64_EXIT_GROUP, 0);
    code_place(code, unmarked);
}

/** Nothing may stand between an epilog's instructions, so all else comes first. */
void win64_epilogue(struct code *code, const struct frame *frame)
{
    if (frame->ending == ENDING_RETURN_OR_EXIT)
        exit_if_marked(code, frame);
    undo_chained_prologs(code, frame);
    if (frame->ending != ENDING_TAIL_CALL)
        leave_by_return(code, frame);
    else if (frame->win64_dialect & WIN64_TAIL_JUMPS)
        leave_by_thunk(code, frame);
    else
        leave_by_jump(code, frame);
}
