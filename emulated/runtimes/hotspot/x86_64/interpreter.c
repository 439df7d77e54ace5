/* Interpreter frames on x86_64, in the instructions of JDK 17, 21 and 25. */
#include "emulated/runtimes/hotspot/x86_64/port.h"
#include "emulated/synth/synthesise.h"

enum {
    /* An interpreter frame, from rbp. */
    FRAME_SENDER_SP = -8,
    FRAME_LAST_SP = -16,
    FRAME_METHOD = -24,
    FRAME_MIRROR = -32,
    FRAME_PROFILE = -40,
    FRAME_CACHE = -48,
    FRAME_LOCALS = -56,
    FRAME_BCP = -64,
    FRAME_MONITOR_TOP = -72,

    /** A Windows function may write so many bytes above its return address. */
    HOME_AREA = 32,
};

static const struct noted_slot interpreter_slots[] = {
    {"sender_sp", FROM_RBP(FRAME_SENDER_SP)},
    {"last_sp", FROM_RBP(FRAME_LAST_SP)},
    {"method", FROM_RBP(FRAME_METHOD)},
    {"mirror", FROM_RBP(FRAME_MIRROR)},
    {"mdp", FROM_RBP(FRAME_PROFILE)},
    {"cache", FROM_RBP(FRAME_CACHE)},
    {"locals", FROM_RBP(FRAME_LOCALS)},
    {"bcp", FROM_RBP(FRAME_BCP)},
    {"initial_sp", FROM_RBP(FRAME_MONITOR_TOP)},
    {0},
};

static const struct noted_slot sender_sp_slot[] = {{"sender_sp", FROM_RBP(FRAME_SENDER_SP)}, {0}};

/** Gives `to` the number of words from rbp to where `from` points. `how` is HS_SHR or HS_SAR. */
static void make_relative(struct code *code, uint32_t to, uint32_t from, uint32_t how)
{
    move(code, to, from);
    put_modrm(code, HS_OP_SUB_LOAD, MOD_REGISTER, encoding(to), RBP);
    bytes_to_words(code, how, to);
}

static void make_absolute(struct code *code, uint32_t to, uint32_t from)
{
    put_indexed(code, REX_W, OP_LEA, encoding(to), RBP, from);
}

/** To the slot for either end of the expression stack. */
static void store_stack_pointer(const struct hotspot_emitter *emitter, int64_t slot, uint32_t from)
{
    bool is_relative = hotspot_has_relative_stack(emitter->state->jdk);
    if (is_relative)
        make_relative(emitter->code, RCX, from, HS_SAR);
    store(emitter->code, RBP, slot, is_relative ? RCX : from);
}

static void restore_bcp_and_locals(const struct hotspot_emitter *emitter)
{
    load(emitter->code, BCP, RBP, FRAME_BCP);
    load(emitter->code, LOCALS, RBP, FRAME_LOCALS);
    if (hotspot_has_relative_locals(emitter->state->jdk))
        make_absolute(emitter->code, LOCALS, LOCALS);
}

/** The locals go where the return address was, and so extend the caller's frame. */
static void push_locals(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    struct label done = code_new_label(code);
    load(code, RDX, METHOD, METHOD_CONSTANT_PART);
    load_sized(code, 2, RCX, RDX, CONST_METHOD_PARAMETERS);
    load_sized(code, 2, RDX, RDX, CONST_METHOD_MAX_LOCALS);
    put_narrow(code, HS_OP_SUB_LOAD, encoding(RDX), RCX);
    pop(code, RAX);
    hotspot_mark_return_in_register(emitter);
    put_modrm(code, OP_LEA, MOD_DISP8, encoding(LOCALS), RSP); // lea r14, [rsp + 8 * rcx - 8]
    put_byte(code, HS_SIB_RSP_RCX_8);
    put_signed(code, -WORD_SIZE);
    put_narrow(code, HS_OP_TEST, encoding(RDX), RDX);
    jump_if(code, (enum condition)HS_LESS_OR_EQUAL, done);
    uint64_t again = code_address(code);
    push_zero(code);
    put_narrow(code, OP_GROUP5, HS_GROUP5_DEC, RDX);
    put_byte(code, HS_OP_JG_SHORT);
    put_signed(code, (int64_t)(again - code_address(code) - 1));
    code_place(code, done);
    hotspot_store_locals(emitter, LOCALS, 0);
}

static void method_entry(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    push_locals(emitter);
    push(code, RAX);
    hotspot_mark_return_address(emitter, RSP, 0);
    push_record(emitter);
    move(code, RBP, RSP);
    hotspot_mark_return_address(emitter, RBP, WORD_SIZE);
    push(code, BCP);
    emitter->slots = sender_sp_slot;
    hotspot_mark(emitter);
    push_zero(code);
    load(code, BCP, METHOD, METHOD_CONSTANT_PART);
    lea(code, BCP, BCP, CONST_METHOD_SIZE);
    push(code, METHOD);
    move_constant(code, RDX, HOTSPOT_MIRROR);
    push(code, RDX);
    push_zero(code);
    load(code, RDX, METHOD, METHOD_CONSTANT_PART);
    load(code, RDX, RDX, CONST_METHOD_POOL);
    load(code, RDX, RDX, POOL_CACHE);
    push(code, RDX);
    bool is_relative = hotspot_has_relative_locals(emitter->state->jdk);
    if (is_relative)
        make_relative(code, RAX, LOCALS, HS_SHR);
    push(code, is_relative ? RAX : LOCALS);
    push(code, BCP);
    if (hotspot_has_relative_stack(emitter->state->jdk)) {
        push_constant(code, (uint32_t)(FRAME_MONITOR_TOP / WORD_SIZE));
    } else {
        push_zero(code);
        store(code, RSP, 0, RSP);
    }
    hotspot_frame_is_whole(emitter);
}

static void fill_expression_stack(struct hotspot_emitter *emitter)
{
    const uint32_t *options = emitter->function->options;
    for (uint32_t i = 0; i < options[HOTSPOT_MONITORS]; i++) {
        op_constant(emitter->code, SUB, RSP, MONITOR_SIZE);
        store_stack_pointer(emitter, FRAME_MONITOR_TOP, RSP);
    }
    for (uint32_t i = 0; i < options[HOTSPOT_OPERANDS]; i++)
        push(emitter->code, RDX);
}

static void advance_bcp(struct code *code, uint32_t distance)
{
    op_constant(code, ADD, BCP, distance);
}

static void invoke(struct hotspot_emitter *emitter, uint64_t method, uint64_t return_entry)
{
    struct code *code = emitter->code;
    store(code, RBP, FRAME_BCP, BCP);
    move_constant(code, METHOD, method);
    move_constant(code, RDX, return_entry);
    push(code, RDX);
    lea(code, BCP, RSP, WORD_SIZE);
    store_stack_pointer(emitter, FRAME_LAST_SP, BCP);
    hotspot_mark_transfer(emitter, NOTED_CALL);
    jump_through_memory(code, METHOD, METHOD_FROM_INTERPRETED);
}

static void return_entry(struct hotspot_emitter *emitter)
{
    bool is_relative = hotspot_has_relative_stack(emitter->state->jdk);
    load(emitter->code, is_relative ? RCX : RSP, RBP, FRAME_LAST_SP);
    if (is_relative)
        make_absolute(emitter->code, RSP, RCX);
    store_zero(emitter->code, RBP, FRAME_LAST_SP);
    restore_bcp_and_locals(emitter);
}

/** Pops the return address into `reg`, and gives the caller the sp in `sender_sp`. */
static void pop_to_sender(struct hotspot_emitter *emitter, uint32_t reg, uint32_t sender_sp)
{
    pop(emitter->code, reg);
    hotspot_mark_return_in_register(emitter);
    move(emitter->code, RSP, sender_sp);
}

static void remove_frame(struct hotspot_emitter *emitter, uint32_t return_address)
{
    load(emitter->code, RBX, RBP, FRAME_SENDER_SP);
    take_down(emitter);
    pop_to_sender(emitter, return_address, RBX);
}

static void remove_activation(struct hotspot_emitter *emitter)
{
    remove_frame(emitter, BCP);
    return_through(emitter, BCP);
}

static void throw_out(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    remove_frame(emitter, RDX);
    push(code, RAX);
    push(code, RDX);
    hotspot_mark_return_address(emitter, RSP, 0);
    move(code, RDI, RDX);
    call(code, emitter->labels.find_handler);
    move(code, RBX, RAX);
    pop(code, RDX);
    hotspot_mark_return_in_register(emitter);
    pop(code, RAX);
    return_through(emitter, RBX);
}

static bool has_windows_code(const struct hotspot_emitter *emitter)
{
    return win64_modules(emitter->builder->plan->program) != 0;
}

static void prepare_native_call(const struct hotspot_emitter *emitter)
{
    if (has_windows_code(emitter))
        op_constant(emitter->code, SUB, RSP, HOME_AREA);
    op_constant(emitter->code, AND, RSP, -STACK_ALIGNMENT);
}

static void call_aligned(const struct hotspot_emitter *emitter, struct label target)
{
    struct code *code = emitter->code;
    struct label aligned = code_new_label(code);
    struct label done = code_new_label(code);
    put_narrow(code, HS_OP_TEST_IMM32, 0, RSP);
    bytes_add_word(&code->text, INT_SIZE, STACK_ALIGNMENT - 1);
    jump_if(code, EQUAL, aligned);
    op_constant(code, SUB, RSP, WORD_SIZE);
    code->arch->frames->call(code, target);
    op_constant(code, ADD, RSP, WORD_SIZE);
    jmp(code, done);
    code_place(code, aligned);
    code->arch->frames->call(code, target);
    code_place(code, done);
}

/** The subroutine's return address is the pc that the anchor leads to. */
static void call_from_subroutine(struct hotspot_emitter *emitter, size_t index)
{
    struct code *code = emitter->code;
    struct label subroutine = code_new_label(code);
    struct label done = code_new_label(code);
    emitter->has_unnoted_slots = true;
    hotspot_mark_transfer(emitter, NOTED_JUMP);
    call(code, subroutine);
    jmp(code, done);

    code_place(code, subroutine);
    hotspot_mark(emitter);
    lea(code, RAX, RSP, WORD_SIZE);
    store(code, RBP, FRAME_BCP, BCP);
    store(code, THREAD, THREAD_ANCHOR + ANCHOR_FP, RBP);
    store(code, THREAD, THREAD_ANCHOR + ANCHOR_SP, RAX);
    hotspot_leave_java(emitter);
    call_aligned(emitter, (struct label){hotspot_callee(emitter, index)});
    hotspot_return_from_c(emitter);
    restore_bcp_and_locals(emitter);
    hotspot_mark_transfer(emitter, NOTED_JUMP);
    ret(code);
    code_place(code, done);
    emitter->has_unnoted_slots = false;
    hotspot_mark(emitter);
}

/** The subroutine is that of Linux, which leaves no home area. */
static void call_vm(struct hotspot_emitter *emitter, size_t index)
{
    if (!has_windows_code(emitter)) {
        call_from_subroutine(emitter, index);
        return;
    }
    store(emitter->code, RBP, FRAME_BCP, BCP);
    move(emitter->code, RBX, RSP);
    prepare_native_call(emitter);
    hotspot_call_c(emitter, index);
    move(emitter->code, RSP, RBX);
}

static void dispatch_by_table(struct hotspot_emitter *emitter, uint64_t table)
{
    struct code *code = emitter->code;
    put_sized(code, INT_SIZE, OP_ESCAPE << 8 | HS_OP_MOVZX_BYTE, encoding(RBX), BCP, 0);
    move_constant(code, SCRATCH, table);
    hotspot_mark_transfer(emitter, NOTED_JUMP);
    put_indexed(code, REX, OP_GROUP5, GROUP5_JMP, SCRATCH, RBX);
}

static void migrate(struct hotspot_emitter *emitter, uint64_t method)
{
    struct code *code = emitter->code;
    remove_frame(emitter, RCX);
    op_constant(code, AND, RSP, -STACK_ALIGNMENT);
    push(code, RCX);
    hotspot_mark_return_address(emitter, RSP, 0);
    move_constant(code, METHOD, method);
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    jump_through_memory(code, METHOD, METHOD_FROM_COMPILED);
}

static void math_entry(struct hotspot_emitter *emitter)
{
    call(emitter->code, emitter->labels.sine);
    pop_to_sender(emitter, RAX, BCP);
    return_through(emitter, RAX);
}

const struct hotspot_interpreter hotspot_x86_64_interpreter = {
    .slots = interpreter_slots,
    .first_local = {.base = AT_REGISTER, .reg = RBP, .offset = FRAME_LOCALS, .is_indirect = true},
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
