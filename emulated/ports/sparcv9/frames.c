/* Frames for SPARC v9, in the forms that gcc gives them. */
#include "emulated/synth/frames.h"

#include "emulated/ports/sparcv9/mnemonics.h"
#include "emulated/synth/cfi.h"

enum {
    SP = SPARC_SP,
    FP = SPARC_FP,
    SCRATCH = SPARC_G1,
    VALUE = SPARC_O0,
    DEPTH = SPARC_G0 + 4,
    DEPTH_MARK = SPARC_O0 + 1,
    EXIT_MARK = SPARC_G0 + 5,

    BIAS = 2047,
    /** At the top of the stack lie room for a window, and then for a callee's six arguments. */
    ARGUMENT_AREA = 6 * WORD_SIZE,
    MINIMUM_FRAME = 16 * WORD_SIZE + ARGUMENT_AREA,

    SYSTEM_CALL_TRAP = 0x6d,
    SYS_EXIT_GROUP = 188,
};

static bool has_window(const struct frame *frame)
{
    return frame->function->shape != SHAPE_LEAF;
}

/** There are no slots: a window is stored by the kernel, at whatever sp is by then. */
static void lay_out(struct frame *frame)
{
    const struct function *function = frame->function;
    uint32_t alignment = function->shape == SHAPE_REALIGN ? REALIGNMENT : STACK_ALIGNMENT;
    frame->locals_offset = (uint32_t)round_up(MINIMUM_FRAME, alignment);
    if (has_window(frame) || function->size)
        frame->depth = frame->locals_offset + (uint32_t)round_up(function->size, STACK_ALIGNMENT);
    if (has_window(frame))
        frame->save_depth = frame->depth < PROBE_INTERVAL ? frame->depth : MINIMUM_FRAME;
    else
        frame->save_count = 0; // The window is its caller's.
}

static void start(struct code *code)
{
    mov(code, SPARC_G0, FP);
    mov(code, SPARC_G0, SPARC_I7);
    mov(code, SPARC_G0, SPARC_O7);
    mov(code, SPARC_G0, DEPTH);
    op_constant(code, SUB, SP, ARGUMENT_AREA, SP); // The kernel leaves room only for the window.
    cfi_sp_lowered(code, ARGUMENT_AREA);
}

static void probe_in_loop(struct code *code, uint32_t amount)
{
    // No rule over sp could hold for every turn, so count from where the loop will end.
    bool follows_sp = cfi_follows_sp(code);
    set(code, amount, SCRATCH);
    op(code, SUB, SP, SCRATCH, SCRATCH);
    if (follows_sp)
        cfi_def_cfa(code, SCRATCH, code->cfa.offset + amount);
    struct label again = code_new_label(code);
    code_place(code, again);
    op_constant(code, ADD, SP, -PROBE_INTERVAL, SP);
    cmp(code, SP, SCRATCH);
    branch_if(code, NOT_EQUAL, again);
    ldx(code, SP, BIAS, SPARC_G0);
    if (follows_sp)
        cfi_def_cfa_register(code, SP);
}

static void lower_sp(struct code *code, uint32_t amount)
{
    if (amount / PROBE_INTERVAL > UNROLLED_PROBE_LIMIT) {
        probe_in_loop(code, amount - amount % PROBE_INTERVAL);
        amount %= PROBE_INTERVAL;
    }
    for (; amount >= PROBE_INTERVAL; amount -= PROBE_INTERVAL) {
        op_constant(code, ADD, SP, -PROBE_INTERVAL, SP);
        cfi_sp_lowered(code, PROBE_INTERVAL);
        ldx(code, SP, BIAS, SPARC_G0);
    }
    if (amount) {
        op_constant(code, ADD, SP, -(int64_t)amount, SP);
        cfi_sp_lowered(code, amount);
    }
}

static void add_amount(struct code *code, uint32_t to, uint32_t from, uint32_t amount)
{
    if (amount < IMMEDIATE_LIMIT) {
        op_constant(code, ADD, from, amount, to);
    } else {
        set(code, amount, SCRATCH);
        op(code, ADD, from, SCRATCH, to);
    }
}

static void raise_sp(struct code *code, uint32_t amount)
{
    add_amount(code, SP, SP, amount);
    cfi_sp_raised(code, amount);
}

static void prologue(struct code *code, const struct frame *frame)
{
    if (has_window(frame)) {
        op_constant(code, SAVE, SP, -(int64_t)frame->save_depth, SP);
        cfi_window_save(code);
        cfi_register(code, SPARC_O7, SPARC_I7);
        cfi_def_cfa_register(code, FP);
    }
    lower_sp(code, frame->depth - frame->save_depth);
    if (frame->function->shape == SHAPE_REALIGN) {
        // Starting lower makes an aligned sp move too.
        op_constant(code, ADD, SP, BIAS - STACK_ALIGNMENT, SCRATCH);
        op_constant(code, AND, SCRATCH, -REALIGNMENT, SCRATCH);
        op_constant(code, SUB, SCRATCH, BIAS, SP);
    }
}

static void set_wide(struct code *code, uint64_t value, uint32_t to)
{
    set(code, (uint32_t)(value >> 32), to);
    sllx(code, to, 32, to);
    set(code, (uint32_t)value, SCRATCH);
    op(code, OR, to, SCRATCH, to);
}

static void fill(struct code *code, const struct frame *frame)
{
    const struct function *function = frame->function;
    set_wide(code, frame->value, VALUE);
    if (function->recurse)
        op(code, ADD, VALUE, DEPTH, VALUE);
    // `save` has saved the whole window, whatever `saves` asks for.
    for (uint32_t reg = SPARC_L0; has_window(frame) && reg < FP; reg++)
        op_constant(code, ADD, VALUE, reg, reg);
    if (function->size)
        stx(code, VALUE, SP, BIAS + frame->locals_offset);
    if (function->shape == SHAPE_ALLOCA) {
        op_constant(code, AND, SP, ALLOCA_MASK, SCRATCH);
        op_constant(code, ADD, SCRATCH, STACK_ALIGNMENT, SCRATCH);
        op(code, SUB, SP, SCRATCH, SP);
        stx(code, VALUE, SP, BIAS + MINIMUM_FRAME);
    }
}

static void jump(struct code *code, struct label target)
{
    jmpl_far(code, target, SCRATCH, SPARC_G0);
    nop(code);
}

/** The window's save area moves with sp, so the new stack gets a whole minimum frame. */
static void enter_stack(struct code *code, const struct frame *frame, uint64_t top)
{
    (void)frame;
    set_wide(code, top - STACK_ALIGNMENT - MINIMUM_FRAME - BIAS, VALUE);
    stx(code, SP, VALUE, BIAS + MINIMUM_FRAME);
    mov(code, VALUE, SP);
}

static void leave_stack(struct code *code)
{
    ldx(code, SP, BIAS + MINIMUM_FRAME, SP);
}

static void check_depth(struct code *code)
{
    struct label marked = code_new_label(code);
    op_constant(code, SUB, DEPTH_MARK, 1, SCRATCH);
    cmp(code, SP, SCRATCH);
    branch_if(code, EQUAL, marked);
    mov(code, SPARC_G0, DEPTH_MARK);
    mov(code, SPARC_G0, DEPTH);
    code_place(code, marked);
}

static void recurse(struct code *code, const struct frame *frame, struct label self,
                    struct label done)
{
    struct label innermost = code_new_label(code);
    set(code, depth_limit(frame), SCRATCH);
    cmp(code, DEPTH, SCRATCH);
    branch_if(code, GREATER_OR_EQUAL_UNSIGNED, innermost);
    nop(code);
    if (frame->checks_depth)
        op_constant(code, ADD, SP, 1, DEPTH_MARK);
    call(code, self);
    op_constant(code, ADD, DEPTH, DEPTH_STEP, DEPTH);
    branch_if(code, ALWAYS, done);
    nop(code);
    code_place(code, innermost);
    mov(code, SPARC_G0, DEPTH);
}

static void call_function(struct code *code, struct label target)
{
    if (code_is_far(code, target))
        jmpl_far(code, target, SCRATCH, SPARC_O7);
    else
        call(code, target);
    nop(code);
}

static void mark_exit(struct code *code)
{
    mov(code, SP, EXIT_MARK);
}

static void make_system_call(struct code *code, uint32_t number, uint32_t argument)
{
    set(code, number, SPARC_G1);
    set(code, argument, SPARC_O0);
    ta(code, SYSTEM_CALL_TRAP);
}

static void exit_if_marked(struct code *code, uint32_t callers_sp)
{
    struct label unmarked = code_new_label(code);
    cmp(code, callers_sp, EXIT_MARK);
    branch_if(code, NOT_EQUAL, unmarked);
    nop(code);
    make_system_call(code, SYS_EXIT_GROUP, 0);
    code_place(code, unmarked);
}

/** The window stays open until the last instruction has run, so no rule changes. */
static void leave_window(struct code *code, const struct frame *frame)
{
    if (frame->ending == ENDING_RETURN_OR_EXIT)
        exit_if_marked(code, FP);
    if (frame->ending == ENDING_TAIL_CALL && code_is_far(code, frame->target))
        jmpl_far(code, frame->target, SCRATCH, SPARC_G0);
    else if (frame->ending == ENDING_TAIL_CALL)
        call(code, frame->target);
    else
        ret(code);
    restore(code);
}

static void leave_leaf(struct code *code, const struct frame *frame)
{
    if (frame->depth)
        raise_sp(code, frame->depth);
    if (frame->ending == ENDING_RETURN_OR_EXIT)
        exit_if_marked(code, SP);
    if (frame->ending == ENDING_TAIL_CALL && code_is_far(code, frame->target)) {
        jump(code, frame->target);
    } else if (frame->ending == ENDING_TAIL_CALL) {
        mov(code, SPARC_O7, SCRATCH);
        call(code, frame->target);
        cfi_register(code, SPARC_O7, SCRATCH);
        mov(code, SCRATCH, SPARC_O7);
    } else {
        retl(code);
        nop(code);
    }
}

static void epilogue(struct code *code, const struct frame *frame)
{
    if (has_window(frame))
        leave_window(code, frame);
    else
        leave_leaf(code, frame);
}

static void branch(struct code *code, struct label target)
{
    branch_if(code, ALWAYS, target);
    nop(code);
}

static void push_scratch(struct code *code, uint32_t count)
{
    lower_sp(code, pushed_size(code->arch, count));
    for (uint32_t i = 0; i < count; i++)
        stx(code, SCRATCH, SP, BIAS + MINIMUM_FRAME + (int64_t)i * WORD_SIZE);
}

/** There is no GOT slot: the loader rewrites the entry into a jump to the address. */
static void plt_entry(struct code *code, struct plt_entry entry)
{
    jump(code, entry.target);
}

static const struct arch_code_shapes code_shapes = {
    .scratch = SCRATCH,
    .argument_offset = MINIMUM_FRAME,
    .nop = nop,
    .nop_size = 4,
    .branch = branch,
    .add = add_amount,
    .push = push_scratch,
    .raise_sp = raise_sp,
    .plt_entry = plt_entry,
};

const struct arch_frames sparcv9_frames = {
    .code_alignment = 4,
    .return_column = SPARC_O7,
    .entry_cfa_offset = BIAS,
    .aliases = (const struct register_alias[]){{"fp", FP}, {NULL, 0}},
    .exit_call = SYS_EXIT_GROUP,
    .assembly = &sparcv9_assembly,
    .code_shapes = &code_shapes,
    .lay_out = lay_out,
    .start = start,
    .check_depth = check_depth,
    .prologue = prologue,
    .fill = fill,
    .recurse = recurse,
    .call = call_function,
    .jump = jump,
    .enter_stack = enter_stack,
    .leave_stack = leave_stack,
    .mark_exit = mark_exit,
    .system_call = make_system_call,
    .epilogue = epilogue,
    .link = link_branch,
    .link_far = link_address,
};
