/* Frames for ARM and Thumb-2, as gcc lays them out or, with `record: top`, as clang does. */
#include "emulated/synth/frames.h"

#include "emulated/ports/arm/mnemonics.h"
#include "emulated/synth/cfi.h"

enum {
    SP = ARM_SP,
    LR = ARM_LR,
    /** For a jump's target, or a constant that is too big for an immediate. */
    IP = ARM_IP,
    /** Nothing but `fill` needs the one, and nothing is filled while the other is in use. */
    VALUE = ARM_R0,
    DEPTH_MARK = ARM_R0,
    SCRATCH = ARM_R0 + 1,
    DEPTH = ARM_R0 + 2,
    EXIT_MARK = ARM_R0 + 3,
    /** gcc pushes it to keep the stack aligned. */
    PADDING = ARM_R0 + 3,
    FIRST_HIGH = 8,

    WORD = 4,
    DOUBLE = 8,
    ALIGNMENT = 8,
    SYS_EXIT_GROUP = 248,
};

static bool is_double(uint32_t reg)
{
    return reg >= ARM_D0;
}

static bool is_clangs(const struct frame *frame)
{
    return frame->function->record == RECORD_TOP;
}

static uint32_t fp_of(const struct frame *frame)
{
    return frame_pointer_of(&arch_arm, frame->mode);
}

/** gcc's Thumb code keeps no chain: its r7 is the sp, once the locals are there. */
static bool has_fp_below_locals(const struct frame *frame)
{
    return frame->mode && !is_clangs(frame);
}

static void add_slot(struct frame *frame, uint32_t reg)
{
    frame->save_depth += is_double(reg) ? DOUBLE : WORD;
    frame_add_slot(frame, reg, frame->save_depth);
}

static void add_slots(struct frame *frame, uint32_t list)
{
    for (uint32_t reg = ARM_PC; reg-- > 0;)
        if (list & LISTED(reg))
            add_slot(frame, reg);
}

static void lay_out(struct frame *frame)
{
    const struct function *function = frame->function;
    bool has_fp = shape_has_frame_pointer(function->shape);
    bool has_doubles = false;
    uint32_t list = function->shape == SHAPE_LEAF ? 0 : LISTED(LR);
    list |= has_fp ? LISTED(fp_of(frame)) : 0;
    list |= function->module_step_count || frame->ending == ENDING_EXIT ? LISTED(ARM_R7) : 0;
    for (size_t i = 0; i < frame->save_count; i++) {
        has_doubles |= is_double(frame->saves[i]);
        list |= is_double(frame->saves[i]) ? 0 : LISTED(frame->saves[i]);
    }
    if (__builtin_popcount(list) % 2 && !is_clangs(frame) && (has_doubles || !function->size))
        list |= LISTED(PADDING);
    // clang pushes r8 to r11 apart, so that r7 lies next to lr.
    uint32_t later =
        has_fp && frame->mode && is_clangs(frame) ? list & (LISTED(IP) - LISTED(FIRST_HIGH)) : 0;
    add_slots(frame, list & ~later);
    add_slots(frame, later);
    for (size_t i = frame->save_count; i-- > 0 && is_double(frame->saves[i]);)
        add_slot(frame, frame->saves[i]);
    frame->depth = (uint32_t)round_up(frame->save_depth + function->size, ALIGNMENT);
}

/** The slots that one `push` or `vpush` fills, from the highest down. */
struct push {
    const struct slot *slots;
    uint32_t count;
    uint32_t size;
    /** Empty for a `vpush`. */
    uint32_t list;
};

/** Returns how many there are. */
static size_t group_slots(const struct frame *frame, struct push pushes[SLOT_LIMIT])
{
    size_t count = 0;
    for (const struct slot *slot = frame->slots; slot < frame->slots + frame->slot_count; slot++) {
        uint32_t reg = slot->reg;
        if (!count || (is_double(reg) ? reg + 1 != slot[-1].reg : reg > slot[-1].reg))
            pushes[count++] = (struct push){.slots = slot};
        struct push *push = &pushes[count - 1];
        push->count++;
        push->size += is_double(reg) ? DOUBLE : WORD;
        push->list |= is_double(reg) ? 0 : LISTED(reg);
    }
    return count;
}

static void push_registers(struct code *code, struct push push)
{
    if (push.list)
        arm_push(code, push.list);
    else
        arm_vpush(code, push.slots[push.count - 1].reg, push.count);
    cfi_sp_lowered(code, push.size);
    for (uint32_t i = 0; i < push.count; i++)
        cfi_offset(code, push.slots[i].reg, push.slots[i].depth);
}

static void pop_registers(struct code *code, struct push push)
{
    if (push.list)
        arm_pop(code, push.list);
    else
        arm_vpop(code, push.slots[push.count - 1].reg, push.count);
    cfi_sp_raised(code, push.size);
    for (uint32_t i = 0; i < push.count; i++)
        cfi_restore(code, push.slots[i].reg);
}

static void start(struct code *code)
{
    arm_mov_constant(code, ARM_FP, 0);
    arm_mov_constant(code, ARM_R7, 0);
    arm_mov_constant(code, LR, 0);
    arm_mov_constant(code, DEPTH, 0);
}

static void apply_constant(struct code *code, enum operation operation, uint32_t to, uint32_t from,
                           uint32_t amount)
{
    if (amount == 0) {
        arm_mov(code, to, from);
    } else if (arm_is_immediate(code, operation, amount)) {
        arm_immediate(code, operation, to, from, amount);
    } else {
        arm_mov_constant(code, IP, amount);
        arm_operate(code, operation, to, from, IP);
    }
}

static void add_constant(struct code *code, uint32_t to, uint32_t from, uint32_t amount)
{
    apply_constant(code, ADD, to, from, amount);
}

static void probe_in_loop(struct code *code, uint32_t amount)
{
    // No rule over sp could hold for every turn, so count from where the loop will end.
    bool follows_sp = cfi_follows_sp(code);
    apply_constant(code, SUB, SCRATCH, SP, amount);
    if (follows_sp)
        cfi_def_cfa(code, SCRATCH, code->cfa.offset + amount);
    struct label again = code_new_label(code);
    code_place(code, again);
    arm_immediate(code, SUB, SP, SP, PROBE_INTERVAL);
    arm_ldr(code, IP, SP, 0);
    arm_cmp(code, SP, SCRATCH);
    arm_b_if(code, NOT_EQUAL, again);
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
        apply_constant(code, SUB, SP, SP, step);
        cfi_sp_lowered(code, step);
        if (step == PROBE_INTERVAL)
            arm_ldr(code, IP, SP, 0);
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

/** Puts the frame pointer `depth` bytes below the CFA. */
static void set_fp(struct code *code, const struct frame *frame, uint32_t depth)
{
    add_constant(code, fp_of(frame), SP, code->cfa.offset - depth);
    cfi_def_cfa(code, fp_of(frame), depth);
}

/** Compilers leave by a conditional `bx lr` where no frame is needed. This one is never taken. */
static void return_if_frameless(struct code *code)
{
    arm_cmp(code, SCRATCH, SCRATCH);
    struct conditional block = arm_begin_if(code, NOT_EQUAL);
    arm_bx(code, LR);
    arm_end_if(code, block);
}

static void prologue(struct code *code, const struct frame *frame)
{
    const struct function *function = frame->function;
    bool has_fp = shape_has_frame_pointer(function->shape);
    struct push pushes[SLOT_LIMIT];
    size_t count = group_slots(frame, pushes);
    if (function->code_shape.is_shrink_wrapped)
        return_if_frameless(code);
    for (size_t i = 0; i < count; i++) {
        push_registers(code, pushes[i]);
        if (has_fp && i == 0 && is_clangs(frame))
            set_fp(code, frame, 2 * WORD); // At the caller's.
    }
    if (has_fp && !is_clangs(frame) && !has_fp_below_locals(frame))
        set_fp(code, frame, WORD); // At the return address.
    lower_sp(code, frame->depth - frame->save_depth);
    if (has_fp && has_fp_below_locals(frame))
        set_fp(code, frame, frame->depth);
    if (function->shape == SHAPE_REALIGN) {
        arm_immediate(code, SUB, SCRATCH, SP, ALIGNMENT); // So that an aligned sp moves too.
        arm_immediate(code, BIC, SCRATCH, SCRATCH, REALIGNMENT - 1);
        arm_mov(code, SP, SCRATCH);
    }
}

static void fill(struct code *code, const struct frame *frame)
{
    const struct function *function = frame->function;
    arm_mov_constant(code, VALUE, (uint32_t)frame->value);
    if (function->recurse)
        arm_operate(code, ADD, VALUE, VALUE, DEPTH);
    for (size_t i = 0; i < frame->save_count; i++) {
        uint32_t reg = frame->saves[i];
        add_constant(code, is_double(reg) ? SCRATCH : reg, VALUE, reg);
        if (is_double(reg))
            arm_vmov(code, reg, SCRATCH, VALUE);
    }
    if (function->size)
        arm_str(code, VALUE, SP, 0);
    if (function->shape == SHAPE_ALLOCA) {
        arm_mov(code, SCRATCH, SP);
        arm_immediate(code, AND, SCRATCH, SCRATCH, ALLOCA_MASK);
        arm_immediate(code, ADD, SCRATCH, SCRATCH, STACK_ALIGNMENT);
        arm_operate(code, SUB, SP, SP, SCRATCH);
        arm_str(code, VALUE, SP, 0);
    }
}

static void call_function(struct code *code, struct label target)
{
    if (code_is_far(code, target)) {
        arm_mov_address(code, IP, target);
        arm_blx(code, IP);
    } else {
        arm_bl(code, target);
    }
}

/** The long way is also that of lld's veneers. */
static void jump(struct code *code, struct label target)
{
    if (code_is_far(code, target) || code_mode_of(code, target) != code->mode) {
        arm_mov_address(code, IP, target);
        arm_bx(code, IP);
    } else {
        arm_b(code, target);
    }
}

static void enter_stack(struct code *code, const struct frame *frame, uint64_t top)
{
    arm_mov_constant(code, SCRATCH, (uint32_t)top - STACK_ALIGNMENT);
    arm_str(code, SP, SCRATCH, 0);
    arm_mov(code, SP, SCRATCH);
    if (cfi_follows_sp(code))
        cfi_def_cfa_stored_at(code, SP, 0, frame->depth);
}

static void leave_stack(struct code *code)
{
    arm_ldr(code, SP, SP, 0);
}

static void check_depth(struct code *code)
{
    arm_immediate(code, SUB, SCRATCH, DEPTH_MARK, 1);
    arm_mov_constant(code, DEPTH_MARK, 0);
    arm_cmp(code, SP, SCRATCH);
    struct conditional block = arm_begin_if(code, NOT_EQUAL);
    arm_mov(code, DEPTH, DEPTH_MARK);
    arm_end_if(code, block);
}

static void recurse(struct code *code, const struct frame *frame, struct label self,
                    struct label done)
{
    struct label innermost = code_new_label(code);
    arm_mov_constant(code, SCRATCH, depth_limit(frame));
    arm_cmp(code, DEPTH, SCRATCH);
    struct conditional block = arm_begin_if(code, NOT_BELOW);
    arm_mov_constant(code, DEPTH, 0);
    arm_b(code, innermost);
    arm_end_if(code, block);
    arm_immediate(code, ADD, DEPTH, DEPTH, DEPTH_STEP);
    if (frame->checks_depth)
        arm_immediate(code, ADD, DEPTH_MARK, SP, 1);
    arm_bl(code, self);
    arm_b(code, done);
    code_place(code, innermost);
}

static void mark_exit(struct code *code)
{
    arm_mov(code, EXIT_MARK, SP);
}

/** The number goes in r7, which is callee-saved and may be the frame pointer. */
static void make_system_call(struct code *code, uint32_t number, uint32_t argument)
{
    struct cfi_mark before = cfi_here(code);
    arm_mov(code, IP, ARM_R7);
    if (code->cfa.reg == ARM_R7)
        cfi_def_cfa_register(code, IP);
    if (!cfi_has_rule(code, ARM_R7))
        cfi_register(code, ARM_R7, IP);
    arm_mov_constant(code, ARM_R7, number);
    arm_mov_constant(code, ARM_R0, argument);
    arm_svc(code);
    arm_mov(code, ARM_R7, IP);
    cfi_restate(code, before);
}

static void return_unless_marked(struct code *code)
{
    arm_cmp(code, SP, EXIT_MARK);
    struct conditional block = arm_begin_if(code, NOT_EQUAL);
    arm_bx(code, LR);
    arm_end_if(code, block);
    make_system_call(code, SYS_EXIT_GROUP, 0);
}

/** Brings the sp to the last register that was pushed. Thumb cannot subtract into the sp. */
static void drop_locals(struct code *code, const struct frame *frame)
{
    uint32_t fp = fp_of(frame);
    uint32_t locals = frame->depth - frame->save_depth;
    if (cfi_follows_sp(code)) {
        raise_sp(code, locals);
        return;
    }
    if (has_fp_below_locals(frame) && locals) {
        add_constant(code, fp, fp, locals);
        cfi_def_cfa(code, fp, frame->save_depth);
    }
    uint32_t distance = frame->save_depth - code->cfa.offset;
    apply_constant(code, SUB, code->mode && distance ? IP : SP, fp, distance);
    if (code->mode && distance)
        arm_mov(code, SP, IP);
    cfi_def_cfa(code, SP, frame->save_depth);
}

/** With several epilogues, each is first a conditional one, which the sp's own bits decide. */
static void pop_and_return(struct code *code, const struct frame *frame, struct push push)
{
    uint32_t list = push.list ^ LISTED(LR) ^ LISTED(ARM_PC);
    if (frame->function->code_shape.extra_epilogues) {
        arm_mov(code, IP, SP);
        arm_tst(code, IP, ALIGNMENT);
        struct conditional block = arm_begin_if(code, EQUAL);
        arm_pop(code, list);
        arm_end_if(code, block);
    }
    arm_pop(code, list);
}

static void epilogue(struct code *code, const struct frame *frame)
{
    struct push pushes[SLOT_LIMIT];
    drop_locals(code, frame);
    for (size_t i = group_slots(frame, pushes); i-- > 0;) {
        if (frame->ending == ENDING_RETURN && pushes[i].list & LISTED(LR)) {
            pop_and_return(code, frame, pushes[i]);
            return;
        }
        pop_registers(code, pushes[i]);
    }
    if (frame->ending == ENDING_RETURN_OR_EXIT)
        return_unless_marked(code);
    else if (frame->ending == ENDING_TAIL_CALL)
        jump(code, frame->target);
    else
        arm_bx(code, LR);
}

static void push_scratch(struct code *code, uint32_t count)
{
    lower_sp(code, pushed_size(code->arch, count));
    for (uint32_t i = 0; i < count; i++)
        arm_str(code, SCRATCH, SP, i * WORD);
}

static void plt_entry(struct code *code, struct plt_entry entry)
{
    arm_jump_through(code, entry.slot);
}

static const struct arch_code_shapes code_shapes = {
    .scratch = SCRATCH,
    .nop = arm_nop,
    .nop_size = 4,
    .branch = arm_b,
    .add = add_constant,
    .push = push_scratch,
    .raise_sp = raise_sp,
    .plt_entry = plt_entry,
};

static const struct register_alias aliases[] = {{"fp", ARM_FP}, {NULL, 0}};

const struct arch_frames arm_frames = {
    .code_alignment = 2,
    .first_mode_alignment = 4,
    .second_fp_register = ARM_R7,
    .return_column = LR,
    .entry_cfa_offset = 0,
    .aliases = aliases,
    .exit_call = SYS_EXIT_GROUP,
    .assembly = &arm_assembly,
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
    .link = arm_link,
    .link_far = arm_link_address,
};
