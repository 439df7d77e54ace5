/* Frames for AArch64: gcc's form with the record at the bottom, clang's with it at the top. */
#include "emulated/synth/frames.h"

#include "emulated/ports/aarch64/mnemonics.h"
#include "emulated/synth/cfi.h"

enum {
    SP = AARCH64_SP,
    FP = AARCH64_FP,
    LR = AARCH64_LR,
    SYSCALL_NUMBER = AARCH64_X0 + 8,
    VALUE = AARCH64_X0 + 9,
    SCRATCH = AARCH64_X0 + 10,
    DEPTH = AARCH64_X0 + 14,
    DEPTH_MARK = AARCH64_X0 + 13,
    EXIT_MARK = AARCH64_X0 + 15,
    FAR_TARGET = AARCH64_X0 + 16,

    /** A scalable frame has room for two vectors: this many bytes for each 64 bits of length. */
    BYTES_PER_GRANULE = 2 * WORD_SIZE,
    GRANULE_BITS = 64,
    SYS_EXIT_GROUP = 94,
};

/** What a frame keeps in order to return: x29 and x30, x30 alone, or nothing. */
static uint32_t record_size(enum frame_shape shape)
{
    if (shape == SHAPE_LEAF)
        return 0;
    return shape_has_frame_pointer(shape) ? 2 * WORD_SIZE : WORD_SIZE;
}

static void add_record(struct frame *frame, uint32_t depth)
{
    uint32_t size = record_size(frame->function->shape);
    if (size > WORD_SIZE)
        frame_add_slot(frame, FP, depth);
    if (size)
        frame_add_slot(frame, LR, depth - size + WORD_SIZE);
}

static void add_saves(struct frame *frame, uint32_t depth)
{
    for (uint32_t i = 0; i < frame->save_count; i++)
        frame_add_slot(frame, frame->saves[i], depth - i * WORD_SIZE);
}

/** Slots go in order of address. The first is where sp points when they are stored. */
static void lay_out(struct frame *frame)
{
    const struct function *function = frame->function;
    uint32_t record = record_size(function->shape);
    uint32_t area = (uint32_t)round_up(record + frame->save_count * WORD_SIZE, STACK_ALIGNMENT);
    frame->depth = area + (uint32_t)round_up(function->size, STACK_ALIGNMENT);

    // Locals are reached from sp. If it moves by a varying amount, they lie below the registers.
    bool locals_above = function->record == RECORD_BOTTOM && function->shape != SHAPE_REALIGN &&
                        function->shape != SHAPE_SCALABLE;
    if (function->shape == SHAPE_SCALABLE)
        frame->scalable_size = frame->vector_length / GRANULE_BITS * BYTES_PER_GRANULE;
    frame->save_depth = locals_above ? frame->depth : area;
    frame->locals_offset = locals_above ? area : 0;
    if (function->record == RECORD_BOTTOM) {
        add_record(frame, frame->save_depth);
        add_saves(frame, frame->save_depth - record);
    } else {
        add_saves(frame, frame->save_depth);
        add_record(frame, record);
    }
}

/** The depth at which x29 points. */
static uint32_t record_depth(const struct frame *frame)
{
    return frame->function->record == RECORD_BOTTOM ? frame->save_depth : 2 * WORD_SIZE;
}

static void start(struct code *code)
{
    mov_constant(code, FP, 0);
    mov_constant(code, LR, 0);
    mov_constant(code, DEPTH, 0);
}

static void probe_in_loop(struct code *code, uint32_t amount)
{
    // No rule over sp could hold for every turn, so count from where the loop will end.
    bool follows_sp = cfi_follows_sp(code);
    sub_constant(code, SCRATCH, SP, amount);
    if (follows_sp)
        cfi_def_cfa(code, SCRATCH, code->cfa.offset + amount);
    struct label again = code_new_label(code);
    code_place(code, again);
    sub_constant(code, SP, SP, PROBE_INTERVAL);
    move_single(code, LOAD, XZR, OFFSET, 0);
    cmp(code, SP, SCRATCH);
    branch_if(code, NOT_EQUAL, again);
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
        sub_constant(code, SP, SP, PROBE_INTERVAL);
        cfi_sp_lowered(code, PROBE_INTERVAL);
        move_single(code, LOAD, XZR, OFFSET, 0);
    }
    if (amount) {
        sub_constant(code, SP, SP, amount);
        cfi_sp_lowered(code, amount);
    }
}

static void raise_sp(struct code *code, uint32_t amount)
{
    const uint32_t parts[] = {amount % IMMEDIATE_LIMIT, amount - amount % IMMEDIATE_LIMIT};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i]) {
            add_constant(code, SP, SP, parts[i]);
            cfi_sp_raised(code, parts[i]);
        }
    }
}

/** How many slots from `first` on one instruction moves: two neighbours of a kind, or one. */
static size_t group_size(const struct frame *frame, size_t first)
{
    const struct slot *slots = &frame->slots[first];
    bool paired = first + 1 < frame->slot_count && slots[0].depth == slots[1].depth + WORD_SIZE &&
                  is_vector(slots[0].reg) == is_vector(slots[1].reg);
    return paired ? 2 : 1;
}

/** Whether the instruction that moves the first group can move sp by `save_depth` as well. */
static bool can_write_back(const struct frame *frame)
{
    uint32_t limit = group_size(frame, 0) == 2 ? PAIR_WRITEBACK_LIMIT : SINGLE_WRITEBACK_LIMIT;
    return frame->slot_count && frame->slots[0].depth == frame->save_depth &&
           frame->save_depth <= limit;
}

/** Stores or loads the group that begins at slot `first`. Returns the slot after it. */
static size_t move_group(struct code *code, const struct frame *frame, enum direction direction,
                         size_t first, enum indexing indexing, int64_t offset)
{
    const struct slot *slots = &frame->slots[first];
    size_t size = group_size(frame, first);
    if (size == 2)
        move_pair(code, direction, slots[0].reg, slots[1].reg, indexing, offset);
    else
        move_single(code, direction, slots[0].reg, indexing, offset);
    for (size_t i = 0; i < size; i++) {
        if (direction == STORE)
            cfi_offset(code, slots[i].reg, slots[i].depth);
        else
            cfi_restore(code, slots[i].reg);
    }
    return first + size;
}

static void move_slots_from(struct code *code, const struct frame *frame, enum direction direction,
                            size_t slot)
{
    while (slot < frame->slot_count)
        slot = move_group(code, frame, direction, slot, OFFSET,
                          frame->save_depth - frame->slots[slot].depth);
}

static void store_registers(struct code *code, const struct frame *frame)
{
    if (can_write_back(frame)) {
        move_group(code, frame, STORE, 0, PRE_INDEX, -(int64_t)frame->save_depth);
        cfi_sp_lowered(code, frame->save_depth);
        move_slots_from(code, frame, STORE, group_size(frame, 0));
    } else {
        lower_sp(code, frame->save_depth);
        move_slots_from(code, frame, STORE, 0);
    }
}

static void load_registers(struct code *code, const struct frame *frame)
{
    if (can_write_back(frame)) {
        move_slots_from(code, frame, LOAD, group_size(frame, 0));
        move_group(code, frame, LOAD, 0, POST_INDEX, frame->save_depth);
        cfi_sp_raised(code, frame->save_depth);
    } else {
        move_slots_from(code, frame, LOAD, 0);
        raise_sp(code, frame->save_depth);
    }
}

static void prologue(struct code *code, const struct frame *frame)
{
    const struct function *function = frame->function;
    if (function->sign != SIGN_NONE) {
        sign_return_address(code, function->sign == SIGN_KEY_B);
        cfi_negate_ra_state(code);
    }
    store_registers(code, frame);
    if (shape_has_frame_pointer(function->shape)) {
        add_constant(code, FP, SP, frame->save_depth - record_depth(frame));
        // gcc goes on counting from sp for as long as it can.
        bool keeps_to_sp = function->shape == SHAPE_SCALABLE ||
                           (function->shape == SHAPE_FP && function->record == RECORD_BOTTOM);
        if (!keeps_to_sp)
            cfi_def_cfa(code, FP, record_depth(frame));
    }
    lower_sp(code, frame->depth - frame->save_depth);
    if (frame->scalable_size) {
        sub_constant(code, SP, SP, frame->scalable_size); // In place of `addvl sp, sp, #-2`.
        cfi_def_cfa_scalable(code, (struct cfa_rule){SP, frame->depth, BYTES_PER_GRANULE});
    }
    if (function->shape == SHAPE_REALIGN) {
        sub_constant(code, SCRATCH, SP, STACK_ALIGNMENT); // So that an aligned sp moves too.
        and_constant(code, SP, SCRATCH, (uint64_t)-REALIGNMENT);
    }
}

static void fill(struct code *code, const struct frame *frame)
{
    const struct function *function = frame->function;
    mov_constant(code, VALUE, frame->value);
    if (function->recurse)
        add(code, VALUE, VALUE, DEPTH);
    for (size_t i = 0; i < frame->save_count; i++) {
        uint32_t reg = frame->saves[i];
        add_constant(code, is_vector(reg) ? SCRATCH : reg, VALUE, reg);
        if (is_vector(reg))
            fmov(code, reg, SCRATCH);
    }
    if (function->size)
        move_single(code, STORE, VALUE, OFFSET, frame->locals_offset);
    if (function->shape == SHAPE_ALLOCA) {
        mov(code, SCRATCH, SP);
        and_constant(code, SCRATCH, SCRATCH, ALLOCA_MASK);
        add_constant(code, SCRATCH, SCRATCH, STACK_ALIGNMENT);
        sub(code, SP, SP, SCRATCH);
        move_single(code, STORE, VALUE, OFFSET, 0);
    }
}

static void call_function(struct code *code, struct label target)
{
    if (code_is_far(code, target)) {
        mov_address(code, FAR_TARGET, target);
        blr(code, FAR_TARGET);
    } else {
        bl(code, target);
    }
}

static void jump(struct code *code, struct label target)
{
    if (code_is_far(code, target)) {
        mov_address(code, FAR_TARGET, target);
        br(code, FAR_TARGET);
    } else {
        branch(code, target);
    }
}

static void enter_stack(struct code *code, const struct frame *frame, uint64_t top)
{
    if (cfi_follows_sp(code) && shape_has_frame_pointer(frame->function->shape))
        cfi_def_cfa(code, FP, record_depth(frame));
    mov_constant(code, SCRATCH, top - STACK_ALIGNMENT);
    mov(code, VALUE, SP);
    store_at(code, VALUE, SCRATCH);
    mov(code, SP, SCRATCH);
    if (cfi_follows_sp(code))
        cfi_def_cfa_stored_at(code, SP, 0, frame->depth);
}

static void leave_stack(struct code *code)
{
    move_single(code, LOAD, SCRATCH, OFFSET, 0);
    mov(code, SP, SCRATCH);
}

static void check_depth(struct code *code)
{
    struct label marked = code_new_label(code);
    sub_constant(code, SCRATCH, DEPTH_MARK, 1);
    mov_constant(code, DEPTH_MARK, 0);
    cmp(code, SP, SCRATCH);
    branch_if(code, EQUAL, marked);
    mov_constant(code, DEPTH, 0);
    code_place(code, marked);
}

static void recurse(struct code *code, const struct frame *frame, struct label self,
                    struct label done)
{
    struct label innermost = code_new_label(code);
    mov_constant(code, SCRATCH, depth_limit(frame));
    cmp(code, DEPTH, SCRATCH);
    branch_if(code, HIGHER_OR_SAME, innermost);
    add_constant(code, DEPTH, DEPTH, DEPTH_STEP);
    if (frame->checks_depth)
        add_constant(code, DEPTH_MARK, SP, 1);
    bl(code, self);
    branch(code, done);
    code_place(code, innermost);
    mov_constant(code, DEPTH, 0);
}

static void mark_exit(struct code *code)
{
    mov(code, EXIT_MARK, SP);
}

static void make_system_call(struct code *code, uint32_t number, uint32_t argument)
{
    mov_constant(code, SYSCALL_NUMBER, number);
    mov_constant(code, AARCH64_X0, argument);
    svc(code);
}

static void exit_if_marked(struct code *code)
{
    struct label unmarked = code_new_label(code);
    cmp(code, SP, EXIT_MARK);
    branch_if(code, NOT_EQUAL, unmarked);
    make_system_call(code, SYS_EXIT_GROUP, 0);
    code_place(code, unmarked);
}

static void release_frame(struct code *code, const struct frame *frame)
{
    if (frame->scalable_size) {
        add_constant(code, SP, SP, frame->scalable_size);
        cfi_def_cfa(code, SP, frame->depth);
    }
    if (cfi_follows_sp(code)) {
        raise_sp(code, frame->depth - frame->save_depth);
    } else {
        sub_constant(code, SP, FP, frame->save_depth - record_depth(frame));
        cfi_def_cfa(code, SP, frame->save_depth);
    }
    load_registers(code, frame);
}

static void epilogue(struct code *code, const struct frame *frame)
{
    const struct function *function = frame->function;
    bool is_signed = function->sign != SIGN_NONE;
    release_frame(code, frame);
    if (is_signed && function->record == RECORD_TOP && frame->ending == ENDING_RETURN) {
        authenticate_and_return(code, function->sign == SIGN_KEY_B);
        return;
    }
    if (is_signed) {
        authenticate_return_address(code, function->sign == SIGN_KEY_B);
        cfi_negate_ra_state(code);
    }
    if (frame->ending == ENDING_RETURN_OR_EXIT)
        exit_if_marked(code);
    if (frame->ending == ENDING_TAIL_CALL)
        jump(code, frame->target);
    else
        ret(code);
}

static void add_amount(struct code *code, uint32_t to, uint32_t from, uint32_t amount)
{
    add_constant(code, to, from, amount % IMMEDIATE_LIMIT);
    if (amount >= IMMEDIATE_LIMIT)
        add_constant(code, to, to, amount - amount % IMMEDIATE_LIMIT);
}

static void push_scratch(struct code *code, uint32_t count)
{
    lower_sp(code, pushed_size(code->arch, count));
    for (uint32_t i = 0; i < count; i++)
        move_single(code, STORE, SCRATCH, OFFSET, (int64_t)i * WORD_SIZE);
}

static void plt_entry(struct code *code, struct plt_entry entry)
{
    uint32_t in_page = entry.slot % IMMEDIATE_LIMIT;
    adrp(code, FAR_TARGET, entry.slot);
    load_at(code, FAR_TARGET + 1, FAR_TARGET, in_page);
    add_constant(code, FAR_TARGET, FAR_TARGET, in_page);
    br(code, FAR_TARGET + 1);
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
};

static const struct register_alias aliases[] = {
    {"fp", FP},
    {"lr", LR},
    {"d8", AARCH64_V8},
    {"d9", AARCH64_V8 + 1},
    {"d10", AARCH64_V8 + 2},
    {"d11", AARCH64_V8 + 3},
    {"d12", AARCH64_V8 + 4},
    {"d13", AARCH64_V8 + 5},
    {"d14", AARCH64_V8 + 6},
    {"d15", AARCH64_V8 + 7},
    {NULL, 0},
};

const struct arch_frames aarch64_frames = {
    .code_alignment = 4,
    .return_column = LR,
    .entry_cfa_offset = 0,
    .aliases = aliases,
    .exit_call = SYS_EXIT_GROUP,
    .signs = true,
    .scales = true,
    .assembly = &aarch64_assembly,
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
