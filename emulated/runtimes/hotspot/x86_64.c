/* HotSpot's frames on x86_64, in the instructions that JDK 17 generates. */
#include "emulated/runtimes/hotspot/emitter.h"
#include "emulated/runtimes/hotspot/x86_64_mnemonics.h"

enum {
    RAX = X86_64_RAX,
    RCX = X86_64_RCX,
    RDX = X86_64_RDX,
    RSI = X86_64_RSI,
    RDI = X86_64_RDI,
    RBP = X86_64_RBP,
    RSP = X86_64_RSP,
    METHOD = X86_64_RBX,
    SCRATCH = X86_64_R10,
    SCRATCH2 = X86_64_R11,
    HEAP_BASE = X86_64_R12,
    /** At a call it is the sender's sp instead. */
    BCP = X86_64_R13,
    LOCALS = X86_64_R14,
    THREAD = X86_64_R15,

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

    /* The call stub's frame, from rbp. */
    STUB_THREAD = 24,
    STUB_PARAMETER_COUNT = 16,
    STUB_PARAMETERS = -8,
    STUB_ENTRY = -16,
    STUB_METHOD = -24,
    STUB_RESULT_TYPE = -32,
    STUB_RESULT = -40,
    STUB_WRAPPER = -48,
    STUB_FIRST_SAVE = -56,
    STUB_LOWEST = -96,
};

#define FROM_RBP(offset_) .where = {.base = AT_REGISTER, .reg = RBP, .offset = (offset_)}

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

static const struct noted_slot call_stub_slots[] = {
    {"call_wrapper", FROM_RBP(STUB_WRAPPER)},
    {"parameter_count", FROM_RBP(STUB_PARAMETER_COUNT)},
    {0},
};

static const uint32_t c_registers[] = {X86_64_RBX, X86_64_R12, X86_64_R13, X86_64_R14, X86_64_R15};

static void count_recursion(struct code *code, uint32_t limit, struct label innermost)
{
    op_constant(code, CMP, HEAP_BASE, limit);
    jump_if(code, ABOVE_OR_EQUAL, innermost);
    op_constant(code, ADD, HEAP_BASE, 1);
}

static void clear_heap_base(struct code *code)
{
    op(code, XOR, HEAP_BASE, HEAP_BASE);
}

static void push_record(struct hotspot_emitter *emitter)
{
    push(emitter->code, RBP);
    hotspot_mark_return_address(emitter, RSP, WORD_SIZE);
}

static void pop_rbp(struct hotspot_emitter *emitter)
{
    pop(emitter->code, RBP);
    hotspot_mark_return_address(emitter, RSP, 0);
}

static void return_to_caller(const struct hotspot_emitter *emitter)
{
    hotspot_mark_transfer(emitter, NOTED_RETURN);
    ret(emitter->code);
    hotspot_mark(emitter);
}

/** The locals go where the return address was, and so extend the caller's frame. */
static void push_locals(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    struct label done = code_new_label(code);
    load_word_at(code, RDX, METHOD, METHOD_CONSTANT_PART);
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
    load_word_at(code, BCP, METHOD, METHOD_CONSTANT_PART);
    lea(code, BCP, BCP, CONST_METHOD_SIZE);
    push(code, METHOD);
    move_constant(code, RDX, HOTSPOT_MIRROR);
    push(code, RDX);
    push_zero(code);
    load_word_at(code, RDX, METHOD, METHOD_CONSTANT_PART);
    load_word_at(code, RDX, RDX, CONST_METHOD_POOL);
    load_word_at(code, RDX, RDX, POOL_CACHE);
    push(code, RDX);
    push(code, LOCALS);
    push(code, BCP);
    push_zero(code);
    store(code, RSP, 0, RSP);
    hotspot_frame_is_whole(emitter);
}

static void fill_expression_stack(struct hotspot_emitter *emitter)
{
    const uint32_t *options = emitter->function->options;
    for (uint32_t i = 0; i < options[HOTSPOT_MONITORS]; i++) {
        op_constant(emitter->code, SUB, RSP, MONITOR_SIZE);
        store(emitter->code, RBP, FRAME_MONITOR_TOP, RSP);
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
    store(code, RBP, FRAME_LAST_SP, BCP);
    hotspot_mark_transfer(emitter, NOTED_CALL);
    jump_through_memory(code, METHOD, METHOD_FROM_INTERPRETED);
}

static void return_entry(struct hotspot_emitter *emitter)
{
    load_word_at(emitter->code, RSP, RBP, FRAME_LAST_SP);
    store_zero(emitter->code, RBP, FRAME_LAST_SP);
    load_word_at(emitter->code, BCP, RBP, FRAME_BCP);
    load_word_at(emitter->code, LOCALS, RBP, FRAME_LOCALS);
}

static void remove_activation(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    load_word_at(code, METHOD, RBP, FRAME_SENDER_SP);
    leave(code);
    hotspot_frame_is_unmade(emitter);
    hotspot_mark_return_address(emitter, RSP, 0);
    pop(code, BCP);
    hotspot_mark_return_in_register(emitter);
    move(code, RSP, METHOD);
    hotspot_mark_transfer(emitter, NOTED_RETURN);
    jump_through(code, BCP);
}

static void bang_stack(struct code *code, uint32_t frame_size)
{
    for (uint32_t depth = 0; depth < frame_size; depth += PROBE_INTERVAL)
        store_sized(code, INT_SIZE, RSP, -(int64_t)(SHADOW_ZONE + depth), RAX);
}

static void lower_sp(struct hotspot_emitter *emitter)
{
    uint32_t size = emitter->routine->frame_size;
    op_constant(emitter->code, SUB, RSP, size - RECORD_SIZE);
    hotspot_mark_return_address(emitter, RSP, size - WORD_SIZE);
}

static void prologue(struct hotspot_emitter *emitter, bool bangs, bool keeps_fp)
{
    struct code *code = emitter->code;
    uint32_t size = emitter->routine->frame_size;
    if (bangs) {
        bang_stack(code, size);
        push_record(emitter);
        if (keeps_fp)
            move(code, RBP, RSP);
        lower_sp(emitter);
        return;
    }
    // Always the long form: the VM needs five bytes here to patch in a jump.
    put_modrm(code, OP_ALU_IMM32, MOD_REGISTER, SUB, RSP);
    bytes_add_word(&code->text, INT_SIZE, size - WORD_SIZE);
    hotspot_mark_return_address(emitter, RSP, size - WORD_SIZE);
    store(code, RSP, size - RECORD_SIZE, RBP);
    if (keeps_fp) {
        move(code, RBP, RSP);
        op_constant(code, ADD, RBP, size - RECORD_SIZE);
    }
}

static uint64_t poll(struct hotspot_emitter *emitter)
{
    load_word_at(emitter->code, SCRATCH, THREAD, THREAD_POLLING_PAGE);
    uint64_t address = code_address(emitter->code);
    put_sized(emitter->code, INT_SIZE, HS_OP_TEST, encoding(RAX), SCRATCH, 0);
    return address;
}

static void epilogue(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    struct label slow_path = code_new_label(code);
    op_constant(code, ADD, RSP, emitter->routine->frame_size - RECORD_SIZE);
    hotspot_frame_is_unmade(emitter);
    hotspot_mark_return_address(emitter, RSP, WORD_SIZE);
    pop_rbp(emitter);
    uint64_t poll_address = code_address(code);
    put_memory(code, HS_OP_CMP_LOAD, encoding(RSP), THREAD, THREAD_POLLING_WORD);
    jump_if(code, (enum condition)HS_ABOVE, slow_path);
    return_to_caller(emitter);

    code_place(code, slow_path);
    move_constant(code, SCRATCH, poll_address);
    store(code, THREAD, THREAD_SAVED_EXCEPTION_PC, SCRATCH);
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    jmp(code, emitter->labels.safepoint);
}

static uint64_t call_method(struct hotspot_emitter *emitter, struct label target, bool is_to_handle)
{
    (void)is_to_handle;
    call(emitter->code, target);
    return code_address(emitter->code);
}

static void divert_return(struct hotspot_emitter *emitter, uint32_t offset, uint64_t handler)
{
    load_word_at(emitter->code, RAX, RSP, 0);
    store(emitter->code, RSP, WORD_SIZE + offset, RAX);
    move_constant(emitter->code, RAX, handler);
    store(emitter->code, RSP, 0, RAX);
}

static void deopt_handler(struct hotspot_emitter *emitter, uint32_t offset)
{
    jump_through_memory(emitter->code, RSP, offset);
}

static void enter_stub(struct hotspot_emitter *emitter, bool bangs)
{
    if (bangs)
        bang_stack(emitter->code, 1);
    push_record(emitter);
    move(emitter->code, RBP, RSP);
    lower_sp(emitter);
    hotspot_frame_is_whole(emitter);
}

/** A native wrapper gives a pc that is merely inside itself, and a stub gives none. */
static void set_anchor(struct hotspot_emitter *emitter, uint64_t resume)
{
    (void)resume;
    struct code *code = emitter->code;
    if (emitter->routine->role == ROLE_WRAPPER) {
        move_constant(code, SCRATCH, code_address(code));
        store(code, THREAD, THREAD_ANCHOR + ANCHOR_PC, SCRATCH);
    }
    store(code, THREAD, THREAD_ANCHOR + ANCHOR_SP, RSP);
}

static void leave_stub(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    struct label pending = code_new_label(code);
    leave(code);
    hotspot_frame_is_unmade(emitter);
    hotspot_mark_return_address(emitter, RSP, 0);
    put_memory(code, OP_ALU_IMM32, CMP, THREAD, THREAD_PENDING_EXCEPTION);
    bytes_add_word(&code->text, INT_SIZE, 0);
    jump_if(code, NOT_EQUAL, pending);
    return_to_caller(emitter);
    code_place(code, pending);
    jmp(code, emitter->labels.exception);
}

static void call_call_stub(struct hotspot_emitter *emitter, uint32_t wrapper)
{
    struct code *code = emitter->code;
    lea(code, RDI, RSP, wrapper);
    load_word_at(code, RAX, RDI, WRAPPER_THREAD);
    store(code, RSP, STUB_THREAD - RECORD_SIZE, RAX);
    store_zero(code, RSP, STUB_PARAMETER_COUNT - RECORD_SIZE);
    mov_constant(code, RSI, 0);
    mov_constant(code, RDX, T_VOID);
    load_word_at(code, RCX, RDI, WRAPPER_METHOD);
    load_word_at(code, X86_64_R8, RCX, METHOD_FROM_INTERPRETED);
    mov_constant(code, X86_64_R9, 0);
    move_constant(code, RAX, workshop_get(emitter->workshop, "call stub"));
    put_narrow(code, OP_GROUP5, GROUP5_CALL, RAX);
}

static void call_stub(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    push_record(emitter);
    move(code, RBP, RSP);
    hotspot_mark_return_address(emitter, RBP, WORD_SIZE);
    op_constant(code, SUB, RSP, -STUB_LOWEST);
    store(code, RBP, STUB_PARAMETERS, X86_64_R9);
    store(code, RBP, STUB_ENTRY, X86_64_R8);
    store(code, RBP, STUB_METHOD, RCX);
    store_sized(code, INT_SIZE, RBP, STUB_RESULT_TYPE, RDX);
    store(code, RBP, STUB_RESULT, RSI);
    store(code, RBP, STUB_WRAPPER, RDI);
    for (size_t i = 0; i < COUNT_OF(c_registers); i++)
        store(code, RBP, STUB_FIRST_SAVE - (int64_t)i * WORD_SIZE, c_registers[i]);
    hotspot_frame_is_whole(emitter);
    load_word_at(code, THREAD, RBP, STUB_THREAD);
    clear_heap_base(code);
    load_word_at(code, METHOD, RBP, STUB_METHOD);
    load_word_at(code, RSI, RBP, STUB_ENTRY);
    move(code, BCP, RSP);
    put_narrow(code, OP_GROUP5, GROUP5_CALL, RSI);

    workshop_place(emitter->workshop, "call stub return");
    lea(code, RSP, RBP, STUB_LOWEST);
    for (size_t i = COUNT_OF(c_registers); i-- > 0;)
        load_word_at(code, c_registers[i], RBP, STUB_FIRST_SAVE - (int64_t)i * WORD_SIZE);
    op_constant(code, ADD, RSP, -STUB_LOWEST);
    hotspot_frame_is_unmade(emitter);
    hotspot_mark_return_address(emitter, RSP, WORD_SIZE);
    pop_rbp(emitter);
    ret(code);
}

static void i2c_adapter(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    load_word_at(code, RAX, RSP, 0);
    hotspot_mark_return_in_register(emitter);
    move(code, SCRATCH2, RSP);
    op_constant(code, AND, RSP, -STACK_ALIGNMENT);
    push(code, RAX);
    hotspot_mark_return_address(emitter, RSP, 0);
    move(code, RAX, SCRATCH2);
    load_word_at(code, SCRATCH2, METHOD, METHOD_FROM_COMPILED);
    move(code, RAX, METHOD);
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    jump_through(code, SCRATCH2);
}

static void c2i_adapter(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    pop(code, RAX);
    hotspot_mark_return_in_register(emitter);
    move(code, BCP, RSP);
    op_constant(code, SUB, RSP, STACK_ALIGNMENT);
    store(code, RSP, 0, RAX);
    hotspot_mark_return_address(emitter, RSP, 0);
    load_word_at(code, RCX, METHOD, METHOD_INTERPRETER_ENTRY);
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    jump_through(code, RCX);
}

const struct hotspot_port hotspot_x86_64 = {
    .arch = &arch_x86_64,
    .thread_register = THREAD,
    .method_register = METHOD,
    .value_register = RDX,
    .address_register = RCX,
    .local_registers = (const uint32_t[]){RBP},
    .local_encodings = (const uint32_t[]){5},
    .local_register_count = 1,
    .reserved_above = RECORD_SIZE,
    .interpreter_slots = interpreter_slots,
    .call_stub_slots = call_stub_slots,
    .first_local = {.base = AT_REGISTER, .reg = RBP, .offset = FRAME_LOCALS, .is_indirect = true},
    .saves_bcp = true,
    .monitors_begin = FRAME_MONITOR_TOP,
    .described_call_stub_words = 1 - STUB_LOWEST / WORD_SIZE,
    .set = move_constant,
    .load = load_sized,
    .store = store_sized,
    .jump = jmp,
    .trap = halt,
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
    .resume_java = clear_heap_base,
    .leave = leave_stub,
    .call_call_stub = call_call_stub,
    .call_stub = call_stub,
    .i2c_adapter = i2c_adapter,
    .c2i_adapter = c2i_adapter,
};
