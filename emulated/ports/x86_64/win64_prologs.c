#include "emulated/ports/x86_64/win64_prologs.h"

#include "emulated/ports/x86_64/win64_epilogs.h"
#include "emulated/ports/x86_64/win64_layout.h"
#include "emulated/ports/x86_64/win64_mnemonics.h"

enum {
    USER_CS = 0x33,
    USER_SS = 0x2b,
    USUAL_RFLAGS = 0x202,
};

static void describe_entry(struct code *code, const struct frame *frame)
{
    seh_current(&code->seh)->is_version_2 = frame->function->win64.is_version_2;
    seh_current(&code->seh)->dialect = frame->win64_dialect;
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
    uint32_t size = win64_machine_frame_size(frame);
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
    seh_proc(&code->seh, code_address(code), SEH_NO_LIMIT);
    describe_entry(code, frame);
    seh_pushframe(&code->seh, code_address(code), rip > 0);
}

static void push_registers(struct code *code, const struct frame *frame)
{
    if (HAS_WORD(frame, PUSHED_FLAGS)) {
        put_byte(code, OP_PUSHF);
        seh_pushflags(&code->seh, code_address(code));
    }
    for (size_t i = 0; i < frame->slot_count && win64_is_pushed(frame, i); i++) {
        put_short(code, i == 0 && HAS_WORD(frame, REX_PUSH) ? REX : 0, OP_PUSH,
                  frame->slots[i].reg);
        seh_pushreg(&code->seh, code_address(code), encoding(frame->slots[i].reg));
    }
}

static void allocate_frame(struct code *code, const struct frame *frame)
{
    uint32_t size = win64_allocation(frame);
    if (size == 0)
        return;
    if (HAS_WORD(frame, PUSH_RAX)) {
        push(code, X86_64_RAX);
    } else if (HAS_WORD(frame, SUB_RELEASE) && size < PROBE_INTERVAL) {
        op_constant(code, ADD, RSP, -(int64_t)size);
    } else {
        win64_allocate_stack(code, size);
        return;
    }
    seh_stackalloc(&code->seh, code_address(code), size);
}

static void set_frame_register(struct code *code, const struct frame *frame)
{
    uint32_t offset = frame->function->win64.frame_offset;
    lea(code, frame->frame_register, RSP, offset);
    seh_setframe(&code->seh, code_address(code), encoding(frame->frame_register), offset);
}

static void move_to_slots(struct code *code, const struct frame *frame, size_t link)
{
    for (size_t i = 0; i < frame->slot_count; i++) {
        uint32_t reg = frame->slots[i].reg;
        uint32_t offset = frame->depth - frame->slots[i].depth;
        if (win64_is_pushed(frame, i) || win64_link_of(frame, i) != link)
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

/** Saves in the home area come first, but are described only once their base is in place. */
static void build_frame(struct code *code, const struct frame *frame)
{
    uint32_t reg = 0;
    for (uint32_t word = 0; (reg = win64_home_register(frame, word)) != NO_REGISTER; word++)
        store(code, RSP, (int64_t)(word + 1) * WORD_SIZE, reg);
    push_registers(code, frame);
    if (HAS_WORD(frame, EARLY_FRAME))
        set_frame_register(code, frame);
    allocate_frame(code, frame);
    if (frame->frame_register && !HAS_WORD(frame, EARLY_FRAME))
        set_frame_register(code, frame);
    for (uint32_t word = 0; (reg = win64_home_register(frame, word)) != NO_REGISTER; word++)
        seh_savereg(&code->seh, code_address(code), encoding(reg), frame->depth + word * WORD_SIZE);
    move_to_slots(code, frame, 0);
}

/** Jumps over as many bytes as make the prolog the longest that can be. */
static void lengthen_prolog(struct code *code, const struct frame *frame)
{
    struct code trial;
    code_init(&trial, code->arch, 0);
    seh_proc(&trial.seh, code_address(&trial), SEH_NO_LIMIT);
    build_frame(&trial, frame);
    uint64_t start = seh_current(&code->seh)->begin + SEH_PROLOG_LIMIT - trial.text.size;
    code_deinit(&trial);
    jump_to(code, start);
    fill_with_traps(code, start);
}

/** Each piece is entered by a jump, which leaves its entry but not its function. */
static void begin_body(struct code *code, const struct frame *frame)
{
    struct seh *seh = &code->seh;
    size_t other_links = win64_link_count(frame) + frame->function->code_shape.has_cold_part;
    size_t links =
        HAS_WORD(frame, DEEP_CHAIN) ? SEH_CHAIN_LIMIT - other_links : HAS_WORD(frame, CHAINED_BODY);
    for (; links > 0; links--) {
        jump_to_next(code);
        seh_chain(seh, seh->entries.count - 1, code_address(code), SEH_NO_LIMIT);
    }
    if (HAS_WORD(frame, INDIRECT_ENTRY))
        seh_indirect(seh, code_address(code));
}

void win64_prologue(struct code *code, const struct frame *frame)
{
    struct seh *seh = &code->seh;
    if (!win64_has_entry(frame))
        return;
    if (!frame->checks_depth)
        seh_proc(seh, code_address(code), SEH_NO_LIMIT);
    describe_entry(code, frame);
    if (win64_machine_frame_size(frame))
        push_machine_frame(code, frame);
    if (HAS_WORD(frame, LONG_PROLOG))
        lengthen_prolog(code, frame);
    build_frame(code, frame);
    if (HAS_WORD(frame, RESTART))
        win64_restart_once(code, frame);
    for (size_t link = 1; link <= win64_link_count(frame); link++) {
        seh_chain(seh, seh->entries.count - 1, code_address(code), SEH_NO_LIMIT);
        move_to_slots(code, frame, link);
    }
    begin_body(code, frame);
}
