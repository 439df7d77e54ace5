/* Frames for x86_64, in the forms that gcc gives them. */
#include "emulated/ports/x86_64/frames.h"

#include "emulated/ports/x86_64/mnemonics.h"
#include "emulated/synth/cfi.h"

enum {
    RBP = X86_64_RBP,
    /** Holds the CFA while a frame is being realigned: gcc's "dynamic realign argument pointer". */
    DRAP = X86_64_R10,

    /** Where rbp points: at the caller's rbp, under the return address. */
    RECORD_DEPTH = 2 * WORD_SIZE,

    PLT_ENTRY_SIZE = 16,
    /** The size of an entry's `jmp` and `push`. */
    PLT_PUSH_END = 11,
};

static void add_push(struct frame *frame, uint32_t reg)
{
    frame->save_depth += WORD_SIZE;
    frame_add_slot(frame, reg, frame->save_depth);
}

static void lay_out(struct frame *frame)
{
    enum frame_shape shape = frame->function->shape;
    frame->save_depth = WORD_SIZE; // The return address.
    if (shape_has_frame_pointer(shape))
        add_push(frame, RBP);
    if (shape == SHAPE_REALIGN)
        add_push(frame, DRAP);
    for (size_t i = 0; i < frame->save_count; i++)
        add_push(frame, frame->saves[i]);

    uint32_t alignment = shape == SHAPE_REALIGN ? REALIGNMENT : STACK_ALIGNMENT;
    frame->depth = (uint32_t)round_up(frame->save_depth + frame->function->size,
                                      shape == SHAPE_LEAF ? WORD_SIZE : alignment);
}

static int32_t offset_from_rbp(uint32_t depth)
{
    return RECORD_DEPTH - (int32_t)depth;
}

static void start(struct code *code)
{
    op(code, XOR, RBP, RBP);
    op(code, XOR, DEPTH, DEPTH);
}

static void probe_in_loop(struct code *code, uint32_t amount)
{
    // No rule over rsp could hold for every turn, so count from where the loop will end.
    bool follows_sp = cfi_follows_sp(code);
    lea(code, SCRATCH, RSP, -(int64_t)amount);
    if (follows_sp)
        cfi_def_cfa(code, SCRATCH, code->cfa.offset + amount);
    struct label again = code_new_label(code);
    code_place(code, again);
    op_constant(code, SUB, RSP, PROBE_INTERVAL);
    touch(code, RSP);
    op(code, CMP, RSP, SCRATCH);
    jump_if(code, NOT_EQUAL, again);
    if (follows_sp)
        cfi_def_cfa_register(code, RSP);
}

static void lower_sp(struct code *code, uint32_t amount)
{
    if (amount / PROBE_INTERVAL > UNROLLED_PROBE_LIMIT) {
        probe_in_loop(code, amount - amount % PROBE_INTERVAL);
        amount %= PROBE_INTERVAL;
    }
    for (; amount >= PROBE_INTERVAL; amount -= PROBE_INTERVAL) {
        op_constant(code, SUB, RSP, PROBE_INTERVAL);
        cfi_sp_lowered(code, PROBE_INTERVAL);
        touch(code, RSP);
    }
    if (amount) {
        op_constant(code, SUB, RSP, amount);
        cfi_sp_lowered(code, amount);
    }
}

static void raise_sp(struct code *code, uint32_t amount)
{
    op_constant(code, ADD, RSP, amount);
    cfi_sp_raised(code, amount);
}

static void push_registers(struct code *code, const struct frame *frame)
{
    for (size_t i = 0; i < frame->slot_count; i++) {
        const struct slot *slot = &frame->slots[i];
        push(code, slot->reg);
        cfi_sp_lowered(code, WORD_SIZE);
        cfi_offset(code, slot->reg, slot->depth);
        if (slot->reg == RBP && shape_has_frame_pointer(frame->function->shape)) {
            mov(code, RBP, RSP);
            cfi_def_cfa_register(code, RBP);
        }
    }
}

/** The slots lie an unknown distance from the CFA, so their rules are expressions over rbp. */
static void realign_and_push_registers(struct code *code, const struct frame *frame)
{
    lea(code, DRAP, RSP, WORD_SIZE);
    cfi_def_cfa(code, DRAP, 0);
    op_constant(code, AND, RSP, -REALIGNMENT); // Always moves it: a call leaves it 8 off.
    push_memory(code, DRAP, -WORD_SIZE);       // A copy of the return address, for rbp's chain.
    for (size_t i = 0; i < frame->slot_count; i++) {
        const struct slot *slot = &frame->slots[i];
        push(code, slot->reg);
        if (slot->reg == RBP)
            mov(code, RBP, RSP);
        if (slot->reg == DRAP)
            cfi_def_cfa_stored_at(code, RBP, offset_from_rbp(slot->depth), 0);
        else
            cfi_stored_at(code, slot->reg, RBP, offset_from_rbp(slot->depth));
    }
}

static void prologue(struct code *code, const struct frame *frame)
{
    if (frame->function->shape == SHAPE_REALIGN)
        realign_and_push_registers(code, frame);
    else
        push_registers(code, frame);
    lower_sp(code, frame->depth - frame->save_depth);
}

static void fill(struct code *code, const struct frame *frame)
{
    const struct function *function = frame->function;
    mov_constant(code, VALUE, frame->value);
    if (function->recurse)
        op(code, ADD, VALUE, DEPTH);
    for (size_t i = 0; i < frame->save_count; i++)
        lea(code, frame->saves[i], VALUE, frame->saves[i]);
    if (function->size)
        store(code, RSP, frame->locals_offset, VALUE);
    if (function->shape == SHAPE_ALLOCA) {
        mov(code, SCRATCH, RSP);
        op_constant(code, AND, SCRATCH, ALLOCA_MASK);
        op_constant(code, ADD, SCRATCH, STACK_ALIGNMENT);
        op(code, SUB, RSP, SCRATCH);
        store(code, RSP, 0, VALUE);
    }
}

void x86_64_call(struct code *code, struct label target)
{
    if (code_is_far(code, target)) {
        mov_address(code, SCRATCH, target);
        go_through(code, GROUP5_CALL, SCRATCH);
    } else {
        call(code, target);
    }
}

void x86_64_jump(struct code *code, struct label target)
{
    if (code_is_far(code, target)) {
        mov_address(code, SCRATCH, target);
        go_through(code, GROUP5_JMP, SCRATCH);
    } else {
        jmp(code, target);
    }
}

static void enter_stack(struct code *code, const struct frame *frame, uint64_t top)
{
    mov_constant(code, SCRATCH, top - STACK_ALIGNMENT);
    store(code, SCRATCH, 0, RSP);
    mov(code, RSP, SCRATCH);
    if (cfi_follows_sp(code))
        cfi_def_cfa_stored_at(code, RSP, 0, frame->depth);
}

static void leave_stack(struct code *code)
{
    pop(code, RSP);
}

static void check_depth(struct code *code)
{
    struct label marked = code_new_label(code);
    op(code, SUB, DEPTH_MARK, RSP);
    op_constant(code, CMP, DEPTH_MARK, 1);
    jump_if(code, EQUAL, marked);
    op(code, XOR, DEPTH, DEPTH);
    code_place(code, marked);
}

void x86_64_recurse(struct code *code, const struct frame *frame, struct label self,
                    struct label done)
{
    struct label innermost = code_new_label(code);
    op_constant(code, CMP, DEPTH, depth_limit(frame));
    jump_if(code, ABOVE_OR_EQUAL, innermost);
    op_constant(code, ADD, DEPTH, DEPTH_STEP);
    if (frame->checks_depth)
        lea(code, DEPTH_MARK, RSP, 1 - WORD_SIZE);
    call(code, self);
    jmp(code, done);
    code_place(code, innermost);
    op(code, XOR, DEPTH, DEPTH);
}

void x86_64_mark_exit(struct code *code)
{
    lea(code, EXIT_MARK, RSP, -WORD_SIZE); // As rsp will be once the call has pushed.
}

void x86_64_system_call(struct code *code, uint32_t number, uint32_t argument)
{
    mov_constant(code, X86_64_RAX, number);
    mov_constant(code, X86_64_RDI, argument);
    system_call(code);
}

static void pop_registers(struct code *code, const struct frame *frame)
{
    for (size_t i = frame->slot_count; i-- > 0;) {
        uint32_t reg = frame->slots[i].reg;
        pop(code, reg);
        if (reg == DRAP) {
            cfi_def_cfa(code, DRAP, 0);
            continue;
        }
        cfi_sp_raised(code, WORD_SIZE);
        if (reg == code->cfa.reg)
            cfi_def_cfa(code, RSP, WORD_SIZE);
        cfi_restore(code, reg);
    }
}

static void release_frame(struct code *code, const struct frame *frame)
{
    enum frame_shape shape = frame->function->shape;
    uint32_t locals = frame->depth - frame->save_depth;
    if (code->cfa.reg == RBP && frame->slot_count == 1 && (locals || shape == SHAPE_ALLOCA)) {
        leave(code);
        cfi_def_cfa(code, RSP, WORD_SIZE);
        cfi_restore(code, RBP);
        return;
    }
    if (shape == SHAPE_ALLOCA) {
        lea(code, RSP, RBP, offset_from_rbp(frame->save_depth));
    } else if (locals) {
        raise_sp(code, locals);
    }
    pop_registers(code, frame);
    if (shape == SHAPE_REALIGN) {
        lea(code, RSP, DRAP, -WORD_SIZE);
        cfi_def_cfa(code, RSP, WORD_SIZE);
    }
}

static void exit_if_marked(struct code *code)
{
    struct label unmarked = code_new_label(code);
    op(code, CMP, RSP, EXIT_MARK);
    jump_if(code, NOT_EQUAL, unmarked);
    x86_64_system_call(code, X86_64_EXIT_GROUP, 0);
    code_place(code, unmarked);
}

static void epilogue(struct code *code, const struct frame *frame)
{
    release_frame(code, frame);
    if (frame->ending == ENDING_RETURN_OR_EXIT)
        exit_if_marked(code);
    if (frame->ending == ENDING_TAIL_CALL)
        x86_64_jump(code, frame->target);
    else
        ret(code);
}

static void add_amount(struct code *code, uint32_t to, uint32_t from, uint32_t amount)
{
    lea(code, to, from, amount);
}

static void push_scratch(struct code *code, uint32_t count)
{
    lower_sp(code, pushed_size(code->arch, count) - count * WORD_SIZE);
    for (uint32_t i = 0; i < count; i++) {
        push(code, SCRATCH);
        cfi_sp_lowered(code, WORD_SIZE);
    }
}

static void plt_header(struct code *code, uint64_t got)
{
    cfi_sp_lowered(code, WORD_SIZE); // The entry has pushed.
    use_word_at(code, GROUP5_PUSH, got);
    cfi_sp_lowered(code, WORD_SIZE);
    use_word_at(code, GROUP5_JMP, got + WORD_SIZE);
    while (code_address(code) % PLT_ENTRY_SIZE)
        nop(code);
    cfi_def_cfa_in_plt(code, PLT_PUSH_END);
}

static void plt_entry(struct code *code, struct plt_entry entry)
{
    use_word_at(code, GROUP5_JMP, entry.slot);
    code_place(code, entry.unbound);
    push_constant(code, entry.number * WORD_SIZE);
    jmp(code, entry.header);
}

static void resolver(struct code *code)
{
    cfi_sp_lowered(code, 2 * WORD_SIZE);
    pop(code, SCRATCH);
    cfi_sp_raised(code, WORD_SIZE);
    pop(code, VALUE);
    cfi_sp_raised(code, WORD_SIZE);
    op(code, ADD, SCRATCH, VALUE);
    load(code, SCRATCH, SCRATCH, 0);
    go_through(code, GROUP5_JMP, SCRATCH);
}

const struct arch_code_shapes x86_64_code_shapes = {
    .scratch = SCRATCH,
    .nop = nop,
    .nop_size = 1,
    .branch = jmp,
    .add = add_amount,
    .push = push_scratch,
    .raise_sp = raise_sp,
    .plt_entry = plt_entry,
    .plt_header = plt_header,
    .resolver = resolver,
};

const struct arch_frames x86_64_frames = {
    .code_alignment = 1,
    .return_column = X86_64_RIP,
    .entry_cfa_offset = WORD_SIZE,
    .aliases = (const struct register_alias[]){{"fp", RBP}, {NULL, 0}},
    .exit_call = X86_64_EXIT_GROUP,
    .assembly = &x86_64_assembly,
    .code_shapes = &x86_64_code_shapes,
    .lay_out = lay_out,
    .start = start,
    .check_depth = check_depth,
    .prologue = prologue,
    .fill = fill,
    .recurse = x86_64_recurse,
    .call = x86_64_call,
    .jump = x86_64_jump,
    .enter_stack = enter_stack,
    .leave_stack = leave_stack,
    .mark_exit = x86_64_mark_exit,
    .system_call = x86_64_system_call,
    .epilogue = epilogue,
    .link = link_branch,
    .link_far = link_address,
};
