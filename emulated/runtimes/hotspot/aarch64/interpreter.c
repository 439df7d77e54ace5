/* Interpreter frames on AArch64, in JDK 17's instructions. */
#include "emulated/runtimes/hotspot/aarch64/port.h"

enum {
    /* An interpreter frame, from x29. */
    FRAME_SENDER_SP = -8,
    FRAME_LAST_SP = -16,
    FRAME_METHOD = -24,
    FRAME_PROFILE = -32,
    FRAME_MIRROR = -48,
    FRAME_CACHE = -56,
    FRAME_LOCALS = -64,
    FRAME_BCP = -72,
    FRAME_MONITOR_TOP = -80,
    FIXED_FRAME_SIZE = RECORD_SIZE - FRAME_MONITOR_TOP,
    /** Words of room below the expression stack: for a monitor, and two more. */
    SPARE_WORDS = 4,
};

static const struct noted_slot interpreter_slots[] = {
    {"sender_sp", FROM_FP(FRAME_SENDER_SP)},    {"last_sp", FROM_FP(FRAME_LAST_SP)},
    {"method", FROM_FP(FRAME_METHOD)},          {"mdp", FROM_FP(FRAME_PROFILE)},
    {"mirror", FROM_FP(FRAME_MIRROR)},          {"cache", FROM_FP(FRAME_CACHE)},
    {"locals", FROM_FP(FRAME_LOCALS)},          {"bcp", FROM_FP(FRAME_BCP)},
    {"initial_sp", FROM_FP(FRAME_MONITOR_TOP)}, {0},
};

static void align_sp(struct code *code, uint32_t from)
{
    and_constant(code, SP, from, (uint64_t)-STACK_ALIGNMENT);
}

/** The locals go under the caller's expression stack, so the sp may move up as well as down. */
static void push_locals(const struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    struct label again = code_new_label(code);
    struct label done = code_new_label(code);
    ldr(code, X0 + 3, METHOD, METHOD_CONSTANT_PART);
    load_sized(code, 2, X0 + 2, X0 + 3, CONST_METHOD_PARAMETERS);
    load_sized(code, 2, X0 + 3, X0 + 3, CONST_METHOD_MAX_LOCALS);
    sub(code, X0 + 3, X0 + 3, X0 + 2);
    op_words(code, OP_ADD, LOCALS, ESP, X0 + 2);
    sub_constant(code, LOCALS, LOCALS, WORD_SIZE);
    move(code, SCRATCH, ESP);
    test_and_branch(code, HS_OP_CBZ, X0 + 3, done);
    code_place(code, again);
    push_on(code, XZR, SCRATCH);
    sub_constant(code, X0 + 3, X0 + 3, 1);
    test_and_branch(code, HS_OP_CBNZ, X0 + 3, again);
    code_place(code, done);
    align_sp(code, SCRATCH);
    hotspot_store_locals(emitter, LOCALS, 0);
}

static void make_room_for_operands(struct code *code, uint32_t monitor_top)
{
    ldr(code, SCRATCH, METHOD, METHOD_CONSTANT_PART);
    load_sized(code, 2, SCRATCH, SCRATCH, CONST_METHOD_MAX_STACK);
    add_constant(code, SCRATCH, SCRATCH, SPARE_WORDS);
    op_words(code, OP_SUB, SCRATCH, monitor_top, SCRATCH);
    align_sp(code, SCRATCH);
}

static void store_slots(struct code *code, uint32_t first, uint32_t second, int64_t offset)
{
    move_pair(code, STORE, first, second, OFFSET, offset - FRAME_MONITOR_TOP);
}

static void method_entry(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    push_locals(emitter);
    sub_constant(code, ESP, SP, FIXED_FRAME_SIZE);
    ldr(code, SCRATCH, METHOD, METHOD_CONSTANT_PART);
    add_constant(code, BCP, SCRATCH, CONST_METHOD_SIZE);
    move_pair(code, STORE, ESP, BCP, PRE_INDEX, -FIXED_FRAME_SIZE);
    store_slots(code, XZR, METHOD, FRAME_PROFILE);
    mov_constant(code, VALUE, HOTSPOT_MIRROR);
    store_slots(code, VALUE, XZR, FRAME_MIRROR);
    ldr(code, CACHE, METHOD, METHOD_CONSTANT_PART);
    ldr(code, CACHE, CACHE, CONST_METHOD_POOL);
    ldr(code, CACHE, CACHE, POOL_CACHE);
    store_slots(code, LOCALS, CACHE, FRAME_LOCALS);
    store_slots(code, FP, LR, 0);
    add_constant(code, FP, SP, -FRAME_MONITOR_TOP);
    hotspot_mark_return_address(emitter, FP, WORD_SIZE);
    store_slots(code, XZR, SENDER_SP, FRAME_LAST_SP);
    hotspot_frame_is_whole(emitter);
    make_room_for_operands(code, SP);
}

static void fill_expression_stack(struct hotspot_emitter *emitter)
{
    const uint32_t *options = emitter->function->options;
    for (uint32_t i = 0; i < options[HOTSPOT_MONITORS]; i++) {
        sub_constant(emitter->code, SP, SP, MONITOR_SIZE);
        sub_constant(emitter->code, ESP, ESP, MONITOR_SIZE);
        str(emitter->code, ESP, FP, FRAME_MONITOR_TOP);
    }
    for (uint32_t i = 0; i < options[HOTSPOT_OPERANDS]; i++)
        push_on(emitter->code, CACHE, ESP);
}

static void advance_bcp(struct code *code, uint32_t distance)
{
    mov_constant(code, SCRATCH, distance);
    add(code, BCP, BCP, SCRATCH);
}

static void invoke(struct hotspot_emitter *emitter, uint64_t method, uint64_t return_entry)
{
    struct code *code = emitter->code;
    str(code, BCP, FP, FRAME_BCP);
    move_constant(code, METHOD, method);
    adr(code, LR, return_entry);
    mov(code, SENDER_SP, SP);
    str(code, ESP, FP, FRAME_LAST_SP);
    ldr(code, SCRATCH, METHOD, METHOD_FROM_INTERPRETED);
    hotspot_mark_transfer(emitter, NOTED_CALL);
    br(code, SCRATCH);
}

static void return_entry(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    ldr(code, ESP, FP, FRAME_LAST_SP);
    str(code, XZR, FP, FRAME_LAST_SP);
    ldr(code, BCP, FP, FRAME_BCP);
    ldr(code, LOCALS, FP, FRAME_LOCALS);
    ldr(code, CACHE, FP, FRAME_CACHE);
    ldr(code, METHOD, FP, FRAME_METHOD);
    ldr(code, SCRATCH2, FP, FRAME_MONITOR_TOP);
    make_room_for_operands(code, SCRATCH2);
}

static void remove_frame(struct hotspot_emitter *emitter)
{
    ldr(emitter->code, SCRATCH2, FP, FRAME_SENDER_SP);
    move(emitter->code, ESP, SCRATCH2);
    take_down(emitter);
    align_sp(emitter->code, ESP);
}

static void remove_activation(struct hotspot_emitter *emitter)
{
    remove_frame(emitter);
    return_to_caller(emitter);
}

static void throw_out(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    remove_frame(emitter);
    move_pair(code, STORE, X0, LR, PRE_INDEX, -RECORD_SIZE);
    hotspot_mark_return_address(emitter, SP, WORD_SIZE);
    move(code, X0, LR);
    bl(code, emitter->labels.find_handler);
    move(code, HANDLER, X0);
    move_pair(code, LOAD, X0, LR, POST_INDEX, RECORD_SIZE);
    hotspot_mark_return_in_register(emitter);
    move(code, EXCEPTION_PC, LR);
    return_through(emitter, HANDLER);
}

static void call_vm(struct hotspot_emitter *emitter, size_t call)
{
    str(emitter->code, BCP, FP, FRAME_BCP);
    hotspot_call_c(emitter, call);
    ldr(emitter->code, METHOD, FP, FRAME_METHOD);
}

static void dispatch_by_table(struct hotspot_emitter *emitter, uint64_t table)
{
    struct code *code = emitter->code;
    move_constant(code, DISPATCH, table);
    load_sized(code, 1, SCRATCH, BCP, 0);
    put_registers(code, HS_OP_LDR_INDEXED | field(SCRATCH, 5, 16), SCRATCH2, DISPATCH);
    hotspot_mark_transfer(emitter, NOTED_JUMP);
    br(code, SCRATCH2);
}

static void prepare_native_call(const struct hotspot_emitter *emitter)
{
    align_sp(emitter->code, ESP);
}

static void migrate(struct hotspot_emitter *emitter, uint64_t method)
{
    remove_frame(emitter);
    move_constant(emitter->code, METHOD, method);
    ldr(emitter->code, SCRATCH, METHOD, METHOD_FROM_COMPILED);
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    br(emitter->code, SCRATCH);
}

static void math_entry(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    mov(code, SP, SENDER_SP);
    move(code, SPARE_LINK, LR);
    bl(code, emitter->labels.sine);
    return_through(emitter, SPARE_LINK);
}

const struct hotspot_interpreter hotspot_aarch64_interpreter = {
    .slots = interpreter_slots,
    .first_local = {.base = AT_REGISTER, .reg = FP, .offset = FRAME_LOCALS, .is_indirect = true},
    .saves_bcp = true,
    .monitors_begin = FRAME_MONITOR_TOP,
    .method_entry = method_entry,
    .fill_expression_stack = fill_expression_stack,
    .advance_bcp = advance_bcp,
    .invoke = invoke,
    .return_entry = return_entry,
    .remove_activation = remove_activation,
    .throw_out = throw_out,
    .call_vm = call_vm,
    .dispatch_by_table = dispatch_by_table,
    .migrate = migrate,
    .prepare_native_call = prepare_native_call,
    .math_entry = math_entry,
};
