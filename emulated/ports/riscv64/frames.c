/* Frames for RISC-V, as gcc and clang lay them out: ra and s0 at the top, and s0 at the CFA. */
#include "emulated/synth/frames.h"

#include "emulated/ports/riscv64/mnemonics.h"
#include "emulated/synth/cfi.h"

enum {
    ZERO = RISCV_ZERO,
    RA = RISCV_RA,
    SP = RISCV_SP,
    FP = RISCV_S0,
    SECOND_LINK = RISCV_T0,
    /** For a jump's target, or a constant that is too big for an immediate. */
    TEMPORARY = RISCV_T1,
    VALUE = RISCV_T2,
    SCRATCH = RISCV_T3,
    DEPTH = RISCV_T3 + 1,
    DEPTH_MARK = RISCV_T3 + 2,
    EXIT_MARK = RISCV_T3 + 3,

    /** `jal` can jump over this many calls. */
    NEAR_CALL_LIMIT = 1 << 15,
    SYS_EXIT_GROUP = 94,
};

static bool has_millicode(const struct frame *frame)
{
    return frame->function->code_shape.outlined == OUTLINED_SAVES;
}

static void lay_out(struct frame *frame)
{
    const struct function *function = frame->function;
    if (function->shape != SHAPE_LEAF)
        frame_add_slot(frame, RA, WORD_SIZE);
    if (shape_has_frame_pointer(function->shape))
        frame_add_slot(frame, FP, 2 * WORD_SIZE);
    for (size_t i = 0; i < frame->save_count; i++)
        frame_add_slot(frame, frame->saves[i], (uint32_t)(frame->slot_count + 1) * WORD_SIZE);
    uint32_t area = (uint32_t)round_up(frame->slot_count * WORD_SIZE, STACK_ALIGNMENT);
    frame->depth = area + (uint32_t)round_up(function->size, STACK_ALIGNMENT);
    // A frame opens in one step if a store can then still reach its top.
    frame->save_depth =
        frame->depth < IMMEDIATE_LIMIT && !has_millicode(frame) ? frame->depth : area;
}

static void start(struct code *code)
{
    li(code, FP, 0);
    li(code, RA, 0);
    li(code, DEPTH, 0);
}

static void add_constant(struct code *code, uint32_t to, uint32_t from, int64_t value)
{
    if (upper_part(value)) {
        li(code, TEMPORARY, (uint64_t)value);
        add(code, to, from, TEMPORARY);
    } else {
        addi(code, to, from, value);
    }
}

static void probe_in_loop(struct code *code, uint32_t amount)
{
    // No rule over sp could hold for every turn, so count from where the loop will end.
    bool follows_sp = cfi_follows_sp(code);
    add_constant(code, SCRATCH, SP, -(int64_t)amount);
    if (follows_sp)
        cfi_def_cfa(code, SCRATCH, code->cfa.offset + amount);
    li(code, TEMPORARY, PROBE_INTERVAL);
    struct label again = code_new_label(code);
    code_place(code, again);
    sub(code, SP, SP, TEMPORARY);
    load(code, ZERO, 0, SP);
    branch_if(code, SP, NOT_EQUAL, SCRATCH, again);
    if (follows_sp)
        cfi_def_cfa_register(code, SP);
}

static void lower_sp(struct code *code, uint32_t amount)
{
    if (amount / PROBE_INTERVAL > UNROLLED_PROBE_LIMIT) {
        probe_in_loop(code, amount - amount % PROBE_INTERVAL);
        amount %= PROBE_INTERVAL;
    }
    while (amount) {
        uint32_t step = amount < PROBE_INTERVAL ? amount : PROBE_INTERVAL;
        add_constant(code, SP, SP, -(int64_t)step);
        cfi_sp_lowered(code, step);
        if (step == PROBE_INTERVAL)
            load(code, ZERO, 0, SP);
        amount -= step;
    }
}

static void raise_sp(struct code *code, uint32_t amount)
{
    if (amount) {
        add_constant(code, SP, SP, amount);
        cfi_sp_raised(code, amount);
    }
}

static void call_millicode(struct code *code, struct label target)
{
    jal_by_way_of(code, SECOND_LINK, SECOND_LINK, target);
}

static void leave_millicode(struct code *code)
{
    jalr(code, ZERO, SECOND_LINK);
}

static void store_registers(struct code *code, const struct frame *frame)
{
    lower_sp(code, frame->save_depth);
    for (const struct slot *slot = frame->slots; slot < frame->slots + frame->slot_count; slot++) {
        store(code, slot->reg, frame->save_depth - slot->depth, SP);
        cfi_offset(code, slot->reg, slot->depth);
    }
}

static void load_registers(struct code *code, const struct frame *frame)
{
    for (const struct slot *slot = frame->slots; slot < frame->slots + frame->slot_count; slot++) {
        load(code, slot->reg, frame->save_depth - slot->depth, SP);
        cfi_restore(code, slot->reg);
    }
    raise_sp(code, frame->save_depth);
}

/** For where another routine has stored them. */
static void describe_stored_registers(struct code *code, const struct frame *frame)
{
    cfi_sp_lowered(code, frame->save_depth);
    for (const struct slot *slot = frame->slots; slot < frame->slots + frame->slot_count; slot++)
        cfi_offset(code, slot->reg, slot->depth);
}

static void save_routine(struct code *code, const struct frame *frame)
{
    store_registers(code, frame);
    leave_millicode(code);
}

static void restore_routine(struct code *code, const struct frame *frame)
{
    describe_stored_registers(code, frame);
    load_registers(code, frame);
    ret(code);
}

static void prologue(struct code *code, const struct frame *frame)
{
    if (has_millicode(frame)) {
        call_millicode(code, frame->save_routine);
        describe_stored_registers(code, frame);
    } else {
        store_registers(code, frame);
    }
    if (shape_has_frame_pointer(frame->function->shape)) {
        addi(code, FP, SP, frame->save_depth);
        cfi_def_cfa(code, FP, 0);
    }
    lower_sp(code, frame->depth - frame->save_depth);
    if (frame->function->shape == SHAPE_REALIGN) {
        addi(code, SP, SP, -STACK_ALIGNMENT); // So that an aligned sp moves too.
        andi(code, SP, SP, -REALIGNMENT);
    }
}

static void fill(struct code *code, const struct frame *frame)
{
    const struct function *function = frame->function;
    li(code, VALUE, frame->value);
    if (function->recurse)
        add(code, VALUE, VALUE, DEPTH);
    for (size_t i = 0; i < frame->save_count; i++) {
        uint32_t reg = frame->saves[i];
        addi(code, is_float(reg) ? SCRATCH : reg, VALUE, reg);
        if (is_float(reg))
            fmv_d_x(code, reg, SCRATCH);
    }
    if (function->size)
        store(code, VALUE, 0, SP);
    if (function->shape == SHAPE_ALLOCA) {
        andi(code, SCRATCH, SP, ALLOCA_MASK);
        addi(code, SCRATCH, SCRATCH, STACK_ALIGNMENT);
        sub(code, SP, SP, SCRATCH);
        store(code, VALUE, 0, SP);
    }
}

static void call_function(struct code *code, struct label target)
{
    if (code_is_far(code, target))
        jal_far(code, RA, TEMPORARY, target);
    else
        jal_by_way_of(code, RA, RA, target);
}

static void jump(struct code *code, struct label target)
{
    if (code_is_far(code, target))
        jal_far(code, ZERO, TEMPORARY, target);
    else
        jal_by_way_of(code, ZERO, TEMPORARY, target);
}

static void enter_stack(struct code *code, const struct frame *frame, uint64_t top)
{
    li(code, SCRATCH, top - STACK_ALIGNMENT);
    store(code, SP, 0, SCRATCH);
    mv(code, SP, SCRATCH);
    if (cfi_follows_sp(code))
        cfi_def_cfa_stored_at(code, SP, 0, frame->depth);
}

static void leave_stack(struct code *code)
{
    load(code, SP, 0, SP);
}

static void check_depth(struct code *code)
{
    struct label marked = code_new_label(code);
    addi(code, SCRATCH, DEPTH_MARK, -1);
    li(code, DEPTH_MARK, 0);
    branch_if(code, SP, EQUAL, SCRATCH, marked);
    li(code, DEPTH, 0);
    code_place(code, marked);
}

static void recurse(struct code *code, const struct frame *frame, struct label self,
                    struct label done)
{
    const struct function *function = frame->function;
    struct label innermost = code_new_label(code);
    li(code, SCRATCH, depth_limit(frame));
    branch_if(code, DEPTH, NOT_BELOW, SCRATCH, innermost);
    addi(code, DEPTH, DEPTH, DEPTH_STEP);
    if (frame->checks_depth)
        addi(code, DEPTH_MARK, SP, 1);
    jal(code, RA, self);
    if (function->call_count + function->module_step_count < NEAR_CALL_LIMIT)
        jal(code, ZERO, done);
    else
        jump(code, done);
    code_place(code, innermost);
    li(code, DEPTH, 0);
}

static void mark_exit(struct code *code)
{
    mv(code, EXIT_MARK, SP);
}

static void make_system_call(struct code *code, uint32_t number, uint32_t argument)
{
    li(code, RISCV_A7, number);
    li(code, RISCV_A0, argument);
    ecall(code);
}

static void exit_if_marked(struct code *code)
{
    struct label unmarked = code_new_label(code);
    branch_if(code, SP, NOT_EQUAL, EXIT_MARK, unmarked);
    make_system_call(code, SYS_EXIT_GROUP, 0);
    code_place(code, unmarked);
}

static void epilogue(struct code *code, const struct frame *frame)
{
    if (cfi_follows_sp(code)) {
        raise_sp(code, frame->depth - frame->save_depth);
    } else {
        addi(code, SP, FP, -(int64_t)frame->save_depth);
        cfi_def_cfa(code, SP, frame->save_depth);
    }
    if (has_millicode(frame) && frame->ending == ENDING_RETURN) {
        jump(code, frame->restore_routine);
        return;
    }
    load_registers(code, frame);
    if (frame->ending == ENDING_RETURN_OR_EXIT)
        exit_if_marked(code);
    if (frame->ending == ENDING_TAIL_CALL)
        jump(code, frame->target);
    else
        ret(code);
}

static void branch(struct code *code, struct label target)
{
    jal(code, ZERO, target);
}

static void add_amount(struct code *code, uint32_t to, uint32_t from, uint32_t amount)
{
    add_constant(code, to, from, amount);
}

static void push_scratch(struct code *code, uint32_t count)
{
    lower_sp(code, pushed_size(code->arch, count));
    for (uint32_t i = 0; i < count; i++)
        store(code, SCRATCH, (int64_t)i * WORD_SIZE, SP);
}

/** The link in t1 is for the resolver, and nothing returns to it. */
static void plt_entry(struct code *code, struct plt_entry entry)
{
    int64_t distance = (int64_t)(entry.slot - code_address(code));
    auipc(code, RISCV_T3, upper_part(distance));
    load(code, RISCV_T3, lower_part(distance), RISCV_T3);
    jalr(code, RISCV_T1, RISCV_T3);
    nop(code);
}

static const struct arch_code_shapes code_shapes = {
    .scratch = SCRATCH,
    .nop = nop,
    .nop_size = 4,
    .branch = branch,
    .add = add_amount,
    .push = push_scratch,
    .raise_sp = raise_sp,
    .plt_entry = plt_entry,
    .millicode = &(const struct arch_millicode){call_millicode, leave_millicode, save_routine,
                                                restore_routine},
};

static const struct register_alias aliases[] = {{"fp", FP}, {"lr", RA}, {NULL, 0}};

const struct arch_frames riscv64_frames = {
    .code_alignment = 2,
    .return_column = RA,
    .entry_cfa_offset = 0,
    .aliases = aliases,
    .exit_call = SYS_EXIT_GROUP,
    .assembly = &riscv64_assembly,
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
