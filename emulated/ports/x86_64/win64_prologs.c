#include "emulated/ports/x86_64/win64_prologs.h"

#include "emulated/ports/x86_64/frames.h"
#include "emulated/ports/x86_64/win64_mnemonics.h"

enum {
    /** rip, cs, rflags, rsp and ss. */
    MACHINE_FRAME_SIZE = 5 * WORD_SIZE,
    USER_CS = 0x33,
    USER_SS = 0x2b,
    USUAL_RFLAGS = 0x202,
    /** Shrink-wrapped saves take turns between this many chained entries. */
    LINK_COUNT = 2,
};

static uint32_t machine_frame_size(const struct frame *frame)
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

static void add_slots(struct frame *frame, size_t first, size_t end, uint32_t size)
{
    for (size_t i = first; i < end; i++) {
        if (!is_saved(frame, i))
            continue;
        frame->depth = (uint32_t)round_up(frame->depth + size, size);
        frame_add_slot(frame, arch_x86_64.win64->callee_saved[i], frame->depth);
    }
}

void win64_lay_out(struct frame *frame)
{
    const struct function *function = frame->function;
    frame->depth = WORD_SIZE + machine_frame_size(frame);
    if (frame->frame_register)
        frame_add_slot(frame, frame->frame_register, frame->depth += WORD_SIZE);
    frame->save_depth = frame->depth;
    add_slots(frame, 0, WIN64_SAVED_XMM6, WORD_SIZE);
    if (function->win64.save_by == SAVE_BY_PUSH)
        frame->save_depth = frame->depth;
    add_slots(frame, WIN64_SAVED_XMM6, WIN64_SAVED_XMM6 + WIN64_VECTOR_COUNT, SEH_VECTOR_SIZE);

    bool calls = function->call_count || function->recurse || function->noreturn_call.text;
    frame->locals_offset = calls ? HOME_AREA_SIZE : 0;
    frame->depth += function->size + frame->locals_offset;
    if (frame->depth < frame->save_depth + function->win64.frame_offset)
        frame->depth = frame->save_depth + function->win64.frame_offset;
    if (frame->depth > frame->save_depth)
        frame->depth = (uint32_t)round_up(frame->depth, STACK_ALIGNMENT);
}

/** A function that leaves rsp alone is a leaf, and has no entry. */
static void begin_entry(struct code *code, const struct frame *frame)
{
    if (frame->depth == WORD_SIZE)
        return;
    if (!frame->checks_depth)
        seh_proc(&code->seh, code_address(code), NO_LIMIT);
    seh_current(&code->seh)->is_version_2 = frame->function->win64.is_version_2;
}

void win64_allocate_stack(struct code *code, uint32_t size)
{
    if (size >= PROBE_INTERVAL) {
        mov_constant(code, X86_64_RAX, size);
        call(code, code_probe_label(code));
        op(code, SUB, RSP, X86_64_RAX);
    } else {
        op_constant(code, SUB, RSP, size);
    }
    seh_stackalloc(&code->seh, code_address(code), size);
}

/** Pushes what an interrupt would, then falls into an entry that begins with that. */
static void push_machine_frame(struct code *code, const struct frame *frame)
{
    const struct {
        uint32_t word;
        uint32_t value;
    } constants[] = {{1, USER_CS}, {2, USUAL_RFLAGS}, {4, USER_SS}};
    uint32_t size = machine_frame_size(frame);
    uint32_t rip = size - MACHINE_FRAME_SIZE;
    win64_allocate_stack(code, size);
    seh_endprologue(&code->seh, code_address(code));
    load(code, SCRATCH, RSP, size);
    store(code, RSP, rip, SCRATCH);
    lea(code, SCRATCH, RSP, size + WORD_SIZE);
    store(code, RSP, rip + 3 * WORD_SIZE, SCRATCH);
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        store_constant(code, RSP, rip + constants[i].word * WORD_SIZE, constants[i].value);
    seh_endproc(&code->seh, code_address(code));
    seh_proc(&code->seh, code_address(code), NO_LIMIT);
    seh_pushframe(&code->seh, code_address(code), rip > 0);
}

static bool is_pushed(const struct frame *frame, size_t slot)
{
    return frame->slots[slot].depth <= frame->save_depth;
}

/** Which chained entry saves it, or 0 for the function's own prolog, as for every vector. */
static size_t link_of(const struct frame *frame, size_t slot)
{
    bool waits =
        frame->function->win64.save_by == SAVE_BY_CHAIN && frame->slots[slot].reg < X86_64_XMM0;
    return waits ? 1 + slot % LINK_COUNT : 0;
}

static size_t link_count(const struct frame *frame)
{
    return frame->function->win64.save_by == SAVE_BY_CHAIN && frame->depth > WORD_SIZE ? LINK_COUNT
                                                                                       : 0;
}

static void move_to_slots(struct code *code, const struct frame *frame, size_t link)
{
    for (size_t i = 0; i < frame->slot_count; i++) {
        uint32_t reg = frame->slots[i].reg;
        uint32_t offset = frame->depth - frame->slots[i].depth;
        if (is_pushed(frame, i) || link_of(frame, i) != link)
            continue;
        if (reg >= X86_64_XMM0) {
            move_vector(code, OP_MOVAPS_STORE, reg, RSP, offset);
            seh_savexmm(&code->seh, code_address(code), reg - X86_64_XMM0, offset);
        } else {
            store(code, RSP, offset, reg);
            seh_savereg(&code->seh, code_address(code), encoding(reg), offset);
        }
    }
    seh_endprologue(&code->seh, code_address(code));
}

void win64_prologue(struct code *code, const struct frame *frame)
{
    struct seh *seh = &code->seh;
    uint32_t frame_offset = frame->function->win64.frame_offset;
    begin_entry(code, frame);
    if (frame->depth == WORD_SIZE)
        return;
    if (machine_frame_size(frame))
        push_machine_frame(code, frame);
    for (size_t i = 0; i < frame->slot_count && is_pushed(frame, i); i++) {
        push(code, frame->slots[i].reg);
        seh_pushreg(seh, code_address(code), encoding(frame->slots[i].reg));
    }
    if (frame->depth > frame->save_depth)
        win64_allocate_stack(code, frame->depth - frame->save_depth);
    if (frame->frame_register) {
        lea(code, frame->frame_register, RSP, frame_offset);
        seh_setframe(seh, code_address(code), encoding(frame->frame_register), frame_offset);
    }
    move_to_slots(code, frame, 0);
    for (size_t link = 1; link <= link_count(frame); link++) {
        seh_chain(seh, seh->entries.count - 1, code_address(code), NO_LIMIT);
        move_to_slots(code, frame, link);
    }
}

/** The register that finds the frame in its body. */
static uint32_t anchor(const struct frame *frame)
{
    return frame->frame_register ? frame->frame_register : RSP;
}

static int64_t from_anchor(const struct frame *frame, uint32_t depth)
{
    return (int64_t)frame->depth - depth - frame->function->win64.frame_offset;
}

static void move_from_slots(struct code *code, const struct frame *frame, size_t link)
{
    for (size_t i = frame->slot_count; i-- > 0 && !is_pushed(frame, i);) {
        uint32_t reg = frame->slots[i].reg;
        int64_t offset = from_anchor(frame, frame->slots[i].depth);
        if (link_of(frame, i) == link && reg >= X86_64_XMM0)
            move_vector(code, OP_MOVAPS_LOAD, reg, anchor(frame), offset);
        else if (link_of(frame, i) == link)
            load(code, reg, anchor(frame), offset);
    }
}

/** An epilog cannot pop a machine frame, so one `add` goes back to the real return address. */
static void release_machine_frame(struct code *code, const struct frame *frame)
{
    if (frame->frame_register)
        lea(code, RSP, frame->frame_register, from_anchor(frame, frame->depth));
    for (size_t i = frame->slot_count; i-- > 0;)
        if (is_pushed(frame, i))
            load(code, frame->slots[i].reg, RSP, frame->depth - frame->slots[i].depth);
    op_constant(code, ADD, RSP, frame->depth - WORD_SIZE);
}

static void release_frame(struct code *code, const struct frame *frame)
{
    if (frame->frame_register)
        lea_with_displacement(code, RSP, frame->frame_register,
                              from_anchor(frame, frame->save_depth));
    else if (frame->depth > frame->save_depth)
        op_constant(code, ADD, RSP, frame->depth - frame->save_depth);
    uint64_t first_pop = code_address(code);
    for (size_t i = frame->slot_count; i-- > 0;)
        if (is_pushed(frame, i))
            pop(code, frame->slots[i].reg);
    if (frame->function->win64.is_version_2 && frame->depth > WORD_SIZE) {
        // Of a jump, as of a return, one byte counts.
        seh_current(&code->seh)->epilog = first_pop;
        seh_current(&code->seh)->epilog_size = (uint8_t)(code_address(code) + 1 - first_pop);
    }
}

static void exit_if_marked(struct code *code, const struct frame *frame)
{
    struct label unmarked = code_new_label(code);
    lea(code, SCRATCH, anchor(frame), from_anchor(frame, WORD_SIZE));
    op(code, CMP, SCRATCH, EXIT_MARK);
    jump_if(code, NOT_EQUAL, unmarked);
    x86_64_system_call(code, X86_64_EXIT_GROUP, 0);
    code_place(code, unmarked);
}

/** Nothing may stand between an epilog's instructions, so all else comes first. */
void win64_epilogue(struct code *code, const struct frame *frame)
{
    bool jumps = frame->ending == ENDING_TAIL_CALL;
    bool jumps_far = jumps && code_is_far(code, frame->target);
    if (frame->ending == ENDING_RETURN_OR_EXIT)
        exit_if_marked(code, frame);
    if (jumps_far)
        mov_address(code, SCRATCH, frame->target);
    for (size_t link = link_count(frame); link > 0; link--) {
        move_from_slots(code, frame, link);
        seh_chain(&code->seh, seh_current(&code->seh)->primary + link - 1, code_address(code),
                  NO_LIMIT);
    }
    move_from_slots(code, frame, 0);
    (machine_frame_size(frame) ? release_machine_frame : release_frame)(code, frame);
    if (jumps_far)
        tail_jump_through(code, SCRATCH);
    else if (jumps)
        jmp(code, frame->target);
    else
        ret(code);
}
