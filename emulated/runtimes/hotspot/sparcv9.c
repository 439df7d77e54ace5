/* HotSpot's frames on SPARC v9, as JDK 7 made them. Its registers have its names. */
#include "emulated/arch/sparcv9/mnemonics.h"
#include "emulated/runtimes/hotspot/emitter.h"

enum {
    G0 = SPARC_G0,
    SCRATCH = SPARC_G1,
    THREAD = G0 + 2,
    SCRATCH2 = G0 + 3,
    /** The address of the last argument. */
    ARGUMENTS = G0 + 4,
    METHOD = G0 + 5,
    HEAP_BASE = G0 + 6,
    O0 = SPARC_O0,
    VALUE = O0 + 2,
    ADDRESS = O0 + 3,
    O5_SAVED_SP = O0 + 5,
    O7 = SPARC_O7,
    SP = SPARC_SP,
    FP = SPARC_FP,
    I0 = SPARC_I0,
    I5_SAVED_SP = I0 + 5,

    /* The interpreter's. */
    L0_ESP = SPARC_L0,
    L1_BCP,
    L2_METHOD,
    L3_LOCALS,
    L4_MONITORS,
    L5_LAST_SP,
    L6_CACHE,
    /** Compiled code keeps its sp here across a call to a method handle. */
    L7_THREAD_CACHE,

    /* A ricochet frame's. */
    L1_CONTINUATION = L1_BCP,
    L2_SAVED_TARGET,
    L3_SAVED_LAYOUT,
    L4_SAVED_ARGUMENTS,
    L5_CONVERSION,
    /** Collects arguments, from an object to an object, and moves the stack by one slot. */
    CONVERSION = 1 << 20 | 12 << 16 | 12 << 12 | 10 << 8,

    BIAS = 2047,
    RETURN_OFFSET = 8,
    ARGUMENT_HOME = 6 * WORD_SIZE,
    MINIMUM_FRAME = 16 * WORD_SIZE + ARGUMENT_HOME,
    /** The interpreter's own words, under the fp. */
    VM_LOCAL_WORDS = 6,
    /** Two words, which keep the sp aligned. */
    PAIR = 2 * WORD_SIZE,

    OP3_LDUW = 0x00,
    OP3_LDUH = 0x02,
    OP3_STW = 0x04,
};

#define FROM_FP(words) .where = {.base = AT_REGISTER, .reg = FP, .offset = BIAS + (words)*WORD_SIZE}

static const struct noted_slot interpreter_slots[] = {
    {"d_scratch_fp", FROM_FP(-2)},
    {"l_scratch_fp", FROM_FP(-4)},
    {"padding", FROM_FP(-5)},
    {"oop_temp", FROM_FP(-6)},
    {0},
};

static void set_wide(struct code *code, uint32_t to, uint64_t value)
{
    const uint32_t targets[] = {to, SCRATCH};
    for (unsigned i = 0; i < 2; i++) {
        uint32_t half = (uint32_t)(i ? value : value >> 32);
        put(code, OP_SETHI | field(targets[i], 5, 25) | half >> LOW_BITS);
        op_constant(code, OR, targets[i], field(half, LOW_BITS, 0), targets[i]);
    }
    sllx(code, to, 32, to);
    op(code, OR, to, SCRATCH, to);
}

/** A constant operand, or SCRATCH2 if it is too large for that. */
static uint32_t operand(struct code *code, int64_t value)
{
    if (value >= -IMMEDIATE_LIMIT && value < IMMEDIATE_LIMIT)
        return immediate(value);
    set(code, (uint32_t)(value < 0 ? -value : value), SCRATCH2);
    if (value < 0)
        op(code, SUB, G0, SCRATCH2, SCRATCH2);
    return SCRATCH2;
}

static void load_sized(struct code *code, size_t size, uint32_t to, uint32_t base, int64_t offset)
{
    static const uint32_t opcodes[] = {[2] = OP3_LDUH, [4] = OP3_LDUW, [8] = OP3_LDX};
    put_format3(code, FORMAT_MEMORY, opcodes[size], base, operand(code, offset), to);
}

static void store_sized(struct code *code, size_t size, uint32_t base, int64_t offset,
                        uint32_t from)
{
    put_format3(code, FORMAT_MEMORY, size == WORD_SIZE ? OP3_STX : OP3_STW, base,
                operand(code, offset), from);
}

static void jump(struct code *code, struct label target)
{
    branch_if(code, ALWAYS, target);
    nop(code);
}

static void jump_through(struct code *code, uint32_t reg)
{
    op_constant(code, JMPL, reg, 0, G0);
    nop(code);
}

static void illtrap(struct code *code)
{
    put(code, 0);
}

static void count_recursion(struct code *code, uint32_t limit, struct label innermost)
{
    set(code, limit, SCRATCH);
    cmp(code, HEAP_BASE, SCRATCH);
    branch_if(code, GREATER_OR_EQUAL_UNSIGNED, innermost);
    nop(code);
    op_constant(code, ADD, HEAP_BASE, 1, HEAP_BASE);
}

static void clear_heap_base(struct code *code)
{
    mov(code, G0, HEAP_BASE);
}

static void save(struct code *code, uint32_t size)
{
    op(code, SAVE, SP, operand(code, -(int64_t)size), SP);
}

/** `sp` is the register that has the caller's sp, or G0 to leave that to the window. */
static void return_to_caller(struct hotspot_emitter *emitter, uint32_t sp)
{
    hotspot_mark_transfer(emitter, NOTED_RETURN);
    ret(emitter->code);
    op(emitter->code, RESTORE, sp, G0, sp == G0 ? G0 : SP);
    hotspot_frame_is_unmade(emitter);
}

/** Turns a count of words, plus `extra`, into bytes, rounded up to a pair. */
static void words_to_bytes(struct code *code, uint32_t reg, int64_t extra)
{
    op_constant(code, ADD, reg, extra + 1, reg);
    op_constant(code, AND, reg, -2, reg);
    sllx(code, reg, 3, reg);
}

/** The locals live in the caller's frame, which it extends before it opens its own window. */
static void method_entry(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    ldx(code, METHOD, METHOD_CONSTANT_PART, SCRATCH);
    load_sized(code, 2, SCRATCH2, SCRATCH, CONST_METHOD_MAX_LOCALS);
    load_sized(code, 2, ADDRESS, SCRATCH, CONST_METHOD_PARAMETERS);
    op(code, SUB, SCRATCH2, ADDRESS, SCRATCH2);
    words_to_bytes(code, SCRATCH2, 0);
    load_sized(code, 2, SCRATCH, SCRATCH, CONST_METHOD_MAX_STACK);
    words_to_bytes(code, SCRATCH, MINIMUM_FRAME / WORD_SIZE + VM_LOCAL_WORDS);
    op(code, SUB, SP, SCRATCH2, SP);
    op(code, SUB, G0, SCRATCH, SCRATCH);
    op(code, SAVE, SP, SCRATCH, SP);

    ldx(code, METHOD, METHOD_CONSTANT_PART, L1_BCP);
    ldx(code, L1_BCP, CONST_METHOD_POOL, L6_CACHE);
    op_constant(code, ADD, L1_BCP, CONST_METHOD_SIZE, L1_BCP);
    mov(code, METHOD, L2_METHOD);
    ldx(code, L6_CACHE, POOL_CACHE, L6_CACHE);
    op_constant(code, ADD, FP, BIAS - VM_LOCAL_WORDS * WORD_SIZE, L4_MONITORS);
    op_constant(code, SUB, L4_MONITORS, WORD_SIZE, L0_ESP);
    hotspot_store_locals(emitter, ARGUMENTS, -WORD_SIZE);
    op_constant(code, SUB, ARGUMENTS, WORD_SIZE, L3_LOCALS);
    hotspot_frame_is_whole(emitter);
}

static void fill_expression_stack(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    const uint32_t *options = emitter->function->options;
    for (uint32_t i = 0; i < options[HOTSPOT_MONITORS]; i++) {
        op_constant(code, SUB, SP, MONITOR_SIZE, SP);
        op_constant(code, SUB, L0_ESP, MONITOR_SIZE, L0_ESP);
        op_constant(code, SUB, L4_MONITORS, MONITOR_SIZE, L4_MONITORS);
    }
    for (uint32_t i = 0; i < options[HOTSPOT_OPERANDS]; i++) {
        stx(code, L6_CACHE, L0_ESP, 0);
        op_constant(code, SUB, L0_ESP, WORD_SIZE, L0_ESP);
    }
}

static void advance_bcp(struct code *code, uint32_t distance)
{
    op(code, ADD, L1_BCP, operand(code, distance), L1_BCP);
}

/** It leaves %o7 as though a call had been made from 8 bytes before `resume`. */
static void jump_to_method(const struct hotspot_emitter *emitter, uint64_t method, uint64_t resume)
{
    struct code *code = emitter->code;
    set_wide(code, METHOD, method);
    set_wide(code, O7, resume - RETURN_OFFSET);
    mov(code, SP, O5_SAVED_SP);
    ldx(code, METHOD, METHOD_FROM_INTERPRETED, SCRATCH);
    hotspot_mark_transfer(emitter, NOTED_CALL);
    jump_through(code, SCRATCH);
}

static void invoke(struct hotspot_emitter *emitter, uint64_t method, uint64_t return_entry)
{
    mov(emitter->code, SP, L5_LAST_SP);
    op_constant(emitter->code, ADD, L0_ESP, WORD_SIZE, ARGUMENTS);
    jump_to_method(emitter, method, return_entry);
}

static void return_entry(struct hotspot_emitter *emitter)
{
    mov(emitter->code, L5_LAST_SP, SP);
}

static void remove_activation(struct hotspot_emitter *emitter)
{
    return_to_caller(emitter, I5_SAVED_SP);
}

static void prologue(struct hotspot_emitter *emitter, bool bangs, bool keeps_fp)
{
    (void)keeps_fp;
    uint32_t size = emitter->routine->frame_size;
    for (uint32_t depth = 0; bangs && depth < size; depth += PROBE_INTERVAL)
        store_sized(emitter->code, INT_SIZE, SP, BIAS - (int64_t)(SHADOW_ZONE + depth), G0);
    save(emitter->code, size);
}

static uint64_t poll(struct hotspot_emitter *emitter)
{
    set_wide(emitter->code, SCRATCH2, workshop_get(emitter->workshop, "polling page"));
    uint64_t address = code_address(emitter->code);
    ldx(emitter->code, SCRATCH2, 0, G0);
    return address;
}

/** Its poll reads a page, and has no slow path in the code. */
static void epilogue(struct hotspot_emitter *emitter)
{
    poll(emitter);
    return_to_caller(emitter, G0);
}

static uint64_t call_method(struct hotspot_emitter *emitter, struct label target, bool is_to_handle)
{
    struct code *code = emitter->code;
    if (is_to_handle)
        mov(code, SP, L7_THREAD_CACHE);
    call(code, target);
    nop(code);
    uint64_t resume = code_address(code);
    if (is_to_handle)
        mov(code, L7_THREAD_CACHE, SP);
    return resume;
}

static void divert_return(struct hotspot_emitter *emitter, uint32_t offset, uint64_t handler)
{
    struct code *code = emitter->code;
    op_constant(code, ADD, O7, RETURN_OFFSET, VALUE);
    store_sized(code, WORD_SIZE, SP, BIAS + (int64_t)offset, VALUE);
    set_wide(code, VALUE, handler - RETURN_OFFSET);
    mov(code, VALUE, O7);
}

static void deopt_handler(struct hotspot_emitter *emitter, uint32_t offset)
{
    load_sized(emitter->code, WORD_SIZE, SCRATCH, SP, BIAS + (int64_t)offset);
    jump_through(emitter->code, SCRATCH);
}

static void enter_stub(struct hotspot_emitter *emitter, bool bangs)
{
    prologue(emitter, bangs, false);
    hotspot_frame_is_whole(emitter);
    mov(emitter->code, THREAD, L7_THREAD_CACHE);
}

static void set_anchor(struct hotspot_emitter *emitter, uint64_t resume)
{
    (void)resume;
    stx(emitter->code, SP, THREAD, THREAD_ANCHOR + ANCHOR_SP);
}

static void resume_java(struct code *code)
{
    mov(code, L7_THREAD_CACHE, THREAD);
    clear_heap_base(code);
}

static void leave_stub(struct hotspot_emitter *emitter)
{
    return_to_caller(emitter, G0);
}

static void call_call_stub(struct hotspot_emitter *emitter, uint32_t wrapper)
{
    struct code *code = emitter->code;
    op_constant(code, ADD, SP, BIAS + wrapper, O0);
    ldx(code, O0, WRAPPER_THREAD, O0 + 1);
    stx(code, G0, SP, BIAS + MINIMUM_FRAME);
    stx(code, O0 + 1, SP, BIAS + MINIMUM_FRAME + WORD_SIZE);
    mov(code, G0, O0 + 1);
    set(code, T_VOID, O0 + 2);
    ldx(code, O0, WRAPPER_METHOD, O0 + 3);
    ldx(code, O0 + 3, METHOD_FROM_INTERPRETED, O0 + 4);
    mov(code, G0, O0 + 5);
    set_wide(code, SCRATCH2, workshop_get(emitter->workshop, "call stub"));
    op_constant(code, JMPL, SCRATCH2, 0, O7);
    nop(code);
}

static void call_stub(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    save(code, MINIMUM_FRAME);
    hotspot_frame_is_whole(emitter);
    ldx(code, FP, BIAS + MINIMUM_FRAME + WORD_SIZE, THREAD);
    clear_heap_base(code);
    mov(code, I0 + 3, METHOD);
    op_constant(code, ADD, SP, BIAS + MINIMUM_FRAME, ARGUMENTS);
    mov(code, SP, O5_SAVED_SP);
    op_constant(code, JMPL, I0 + 4, 0, O7);
    nop(code);
    workshop_place(emitter->workshop, "call stub return");
    return_to_caller(emitter, G0);
}

static void i2c_adapter(struct hotspot_emitter *emitter)
{
    ldx(emitter->code, METHOD, METHOD_FROM_COMPILED, SCRATCH);
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    jump_through(emitter->code, SCRATCH);
}

static void c2i_adapter(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    mov(code, SP, O5_SAVED_SP);
    op_constant(code, SUB, SP, ARGUMENT_HOME, SP);
    op_constant(code, ADD, SP, BIAS + MINIMUM_FRAME, ARGUMENTS);
    ldx(code, METHOD, METHOD_INTERPRETER_ENTRY, SCRATCH);
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    jump_through(code, SCRATCH);
}

/** It inserts a slot for its callee's result among the arguments, in its caller's frame. */
static void ricochet(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    struct workshop *workshop = emitter->workshop;
    op_constant(code, SUB, SP, PAIR, SP);
    op_constant(code, SUB, ARGUMENTS, WORD_SIZE, ARGUMENTS);
    stx(code, G0, ARGUMENTS, 0);
    save(code, MINIMUM_FRAME + PAIR);
    set_wide(code, L2_SAVED_TARGET, HOTSPOT_MIRROR);
    mov(code, G0, L3_SAVED_LAYOUT);
    mov(code, ARGUMENTS, L4_SAVED_ARGUMENTS);
    set(code, CONVERSION, L5_CONVERSION);
    hotspot_frame_is_whole(emitter);
    for (size_t i = 0; i < emitter->function->call_count; i++) {
        set_wide(code, L1_CONTINUATION,
                 workshop_get(workshop, "resume %zu %zu", emitter->position, i));
        op_constant(code, ADD, SP, BIAS + MINIMUM_FRAME + PAIR, ARGUMENTS);
        jump_to_method(emitter, hotspot_method(workshop, hotspot_callee(emitter, i), 0),
                       workshop_get(workshop, "bounce"));
        workshop_place(workshop, "resume %zu %zu", emitter->position, i);
        hotspot_mark(emitter);
    }
    return_to_caller(emitter, I5_SAVED_SP);
}

static void bounce(struct hotspot_emitter *emitter)
{
    illtrap(emitter->code); // Where the calls that %o7 tells of would be.
    illtrap(emitter->code);
    workshop_place(emitter->workshop, "bounce");
    hotspot_frame_is_whole(emitter);
    hotspot_mark_transfer(emitter, NOTED_JUMP);
    jump_through(emitter->code, L1_CONTINUATION);
    hotspot_frame_is_unmade(emitter);
}

static const uint32_t local_registers[] = {SPARC_L0,     SPARC_L0 + 1, SPARC_L0 + 2, SPARC_L0 + 3,
                                           SPARC_L0 + 4, SPARC_L0 + 5, SPARC_L0 + 6};

const struct hotspot_port hotspot_sparcv9 = {
    .arch = &arch_sparcv9,
    .thread_register = THREAD,
    .method_register = METHOD,
    .value_register = VALUE,
    .address_register = ADDRESS,
    .local_registers = local_registers,
    .local_encodings = local_registers,
    .local_register_count = COUNT_OF(local_registers),
    .reserved_below = MINIMUM_FRAME,
    .has_windows = true,
    .monitors_begin = -VM_LOCAL_WORDS * WORD_SIZE,
    .interpreter_slots = interpreter_slots,
    .call_stub_slots = (const struct noted_slot[]){{0}},
    .first_local = {.base = AT_REGISTER, .reg = L3_LOCALS},
    .set = set_wide,
    .load = load_sized,
    .store = store_sized,
    .jump = jump,
    .trap = illtrap,
    .count_recursion = count_recursion,
    .end_recursion = clear_heap_base,
    .method_entry = method_entry,
    .fill_expression_stack = fill_expression_stack,
    .advance_bcp = advance_bcp,
    .invoke = invoke,
    .return_entry = return_entry,
    .remove_activation = remove_activation,
    .prologue = prologue,
    .poll = poll,
    .epilogue = epilogue,
    .call = call_method,
    .divert_return = divert_return,
    .deopt_handler = deopt_handler,
    .enter = enter_stub,
    .set_anchor = set_anchor,
    .resume_java = resume_java,
    .leave = leave_stub,
    .call_call_stub = call_call_stub,
    .call_stub = call_stub,
    .i2c_adapter = i2c_adapter,
    .c2i_adapter = c2i_adapter,
    .ricochet = ricochet,
    .bounce = bounce,
};
