/* HotSpot's frames on AArch64, in the instructions that JDK 17 generates. */
#include "emulated/runtimes/hotspot/aarch64_mnemonics.h"
#include "emulated/runtimes/hotspot/emitter.h"

enum {
    X0 = AARCH64_X0,
    SCRATCH = X0 + 8,
    SCRATCH2 = X0 + 9,
    VALUE = X0 + 10,
    ADDRESS = X0 + 11,
    METHOD = X0 + 12,
    SENDER_SP = X0 + 13,
    /** The top of the expression stack. The sp stays below the room for all of it. */
    ESP = X0 + 20,
    BCP = X0 + 22,
    LOCALS = X0 + 24,
    CACHE = X0 + 26,
    HEAP_BASE = X0 + 27,
    THREAD = X0 + 28,
    FP = AARCH64_FP,
    LR = AARCH64_LR,
    SP = AARCH64_SP,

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

    /* The call stub's frame, from x29. */
    STUB_THREAD = -8,
    STUB_PARAMETER_COUNT = -16,
    STUB_ENTRY = -32,
    STUB_RESULT_TYPE = -48,
    STUB_WRAPPER = -64,
    STUB_FIRST_SAVES = -80,
    STUB_LOWEST = -208,

    /** From this size on, a frame's record is pushed first. */
    LARGE_FRAME = 528,
};

#define FROM_FP(offset_) .where = {.base = AT_REGISTER, .reg = FP, .offset = (offset_)}

static const struct noted_slot interpreter_slots[] = {
    {"sender_sp", FROM_FP(FRAME_SENDER_SP)},    {"last_sp", FROM_FP(FRAME_LAST_SP)},
    {"method", FROM_FP(FRAME_METHOD)},          {"mdp", FROM_FP(FRAME_PROFILE)},
    {"mirror", FROM_FP(FRAME_MIRROR)},          {"cache", FROM_FP(FRAME_CACHE)},
    {"locals", FROM_FP(FRAME_LOCALS)},          {"bcp", FROM_FP(FRAME_BCP)},
    {"initial_sp", FROM_FP(FRAME_MONITOR_TOP)}, {0},
};

static const struct noted_slot call_stub_slots[] = {{"call_wrapper", FROM_FP(STUB_WRAPPER)}, {0}};

static void count_recursion(struct code *code, uint32_t limit, struct label innermost)
{
    mov_constant(code, SCRATCH, limit);
    cmp(code, HEAP_BASE, SCRATCH);
    branch_if(code, HIGHER_OR_SAME, innermost);
    add_constant(code, HEAP_BASE, HEAP_BASE, 1);
}

static void clear_heap_base(struct code *code)
{
    move(code, HEAP_BASE, XZR);
}

static void align_sp(struct code *code, uint32_t from)
{
    and_constant(code, SP, from, (uint64_t)-STACK_ALIGNMENT);
}

static void push_record(struct hotspot_emitter *emitter)
{
    move_pair(emitter->code, STORE, FP, LR, PRE_INDEX, -RECORD_SIZE);
    hotspot_mark_return_address(emitter, SP, WORD_SIZE);
}

/** The sp has just been raised to the record. */
static void pop_record(struct hotspot_emitter *emitter)
{
    hotspot_frame_is_unmade(emitter);
    hotspot_mark_return_address(emitter, SP, WORD_SIZE);
    move_pair(emitter->code, LOAD, FP, LR, POST_INDEX, RECORD_SIZE);
    hotspot_mark_return_in_register(emitter);
}

static void return_to_caller(const struct hotspot_emitter *emitter)
{
    hotspot_mark_transfer(emitter, NOTED_RETURN);
    ret(emitter->code);
    hotspot_mark(emitter);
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

static void remove_activation(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    ldr(code, SCRATCH2, FP, FRAME_SENDER_SP);
    move(code, ESP, SCRATCH2);
    mov(code, SP, FP);
    pop_record(emitter);
    align_sp(code, ESP);
    return_to_caller(emitter);
}

static void bang_stack(struct code *code, uint32_t frame_size)
{
    for (uint32_t depth = 0; depth < frame_size; depth += PROBE_INTERVAL) {
        sub_constant(code, SCRATCH2, SP, SHADOW_ZONE + depth);
        str(code, XZR, SCRATCH2, 0);
    }
}

/** By all of the frame but its record. */
static void move_sp(const struct hotspot_emitter *emitter, bool is_down)
{
    uint32_t amount = emitter->routine->frame_size - RECORD_SIZE;
    if (amount < IMMEDIATE_LIMIT) {
        (is_down ? sub_constant : add_constant)(emitter->code, SP, SP, amount);
    } else {
        mov_constant(emitter->code, SCRATCH, amount);
        (is_down ? sub : add)(emitter->code, SP, SP, SCRATCH);
    }
}

static void build_large_frame(struct hotspot_emitter *emitter, bool keeps_fp)
{
    push_record(emitter);
    if (keeps_fp)
        mov(emitter->code, FP, SP);
    move_sp(emitter, true);
    hotspot_mark_return_address(emitter, SP, emitter->routine->frame_size - WORD_SIZE);
}

static void prologue(struct hotspot_emitter *emitter, bool bangs, bool keeps_fp)
{
    struct code *code = emitter->code;
    uint32_t size = emitter->routine->frame_size;
    put(code, HS_OP_NOP); // The VM patches in a jump here.
    if (bangs)
        bang_stack(code, size);
    if (size >= LARGE_FRAME) {
        build_large_frame(emitter, keeps_fp);
        return;
    }
    sub_constant(code, SP, SP, size);
    move_pair(code, STORE, FP, LR, OFFSET, size - RECORD_SIZE);
    hotspot_mark_return_address(emitter, SP, size - WORD_SIZE);
    if (keeps_fp)
        add_constant(code, FP, SP, size - RECORD_SIZE);
}

static uint64_t poll(struct hotspot_emitter *emitter)
{
    ldr(emitter->code, SCRATCH, THREAD, THREAD_POLLING_PAGE);
    uint64_t address = code_address(emitter->code);
    load_sized(emitter->code, INT_SIZE, XZR, SCRATCH, 0);
    return address;
}

static void epilogue(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    uint32_t size = emitter->routine->frame_size;
    struct label slow_path = code_new_label(code);
    if (size >= LARGE_FRAME) {
        move_sp(emitter, false);
        pop_record(emitter);
    } else {
        move_pair(code, LOAD, FP, LR, OFFSET, size - RECORD_SIZE);
        add_constant(code, SP, SP, size);
        hotspot_frame_is_unmade(emitter);
        hotspot_mark_return_in_register(emitter);
    }
    uint64_t poll_address = code_address(code);
    ldr(code, SCRATCH, THREAD, THREAD_POLLING_WORD);
    cmp(code, SP, SCRATCH);
    branch_if(code, (enum condition)HS_HIGHER, slow_path);
    return_to_caller(emitter);

    code_place(code, slow_path);
    adr(code, SCRATCH, poll_address);
    str(code, SCRATCH, THREAD, THREAD_SAVED_EXCEPTION_PC);
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    branch(code, emitter->labels.safepoint);
}

static uint64_t call_method(struct hotspot_emitter *emitter, struct label target, bool is_to_handle)
{
    (void)is_to_handle;
    bl(emitter->code, target);
    return code_address(emitter->code);
}

static void divert_return(struct hotspot_emitter *emitter, uint32_t offset, uint64_t handler)
{
    str(emitter->code, LR, SP, offset);
    adr(emitter->code, LR, handler);
}

static void deopt_handler(struct hotspot_emitter *emitter, uint32_t offset)
{
    ldr(emitter->code, SCRATCH, SP, offset);
    br(emitter->code, SCRATCH);
}

static void enter_stub(struct hotspot_emitter *emitter, bool bangs)
{
    if (bangs) {
        put(emitter->code, HS_OP_NOP);
        bang_stack(emitter->code, 1);
    }
    build_large_frame(emitter, true);
    hotspot_frame_is_whole(emitter);
}

static void set_anchor(struct hotspot_emitter *emitter, uint64_t resume)
{
    struct code *code = emitter->code;
    adr(code, SCRATCH, resume);
    str(code, SCRATCH, THREAD, THREAD_ANCHOR + ANCHOR_PC);
    mov(code, SCRATCH, SP);
    str(code, SCRATCH, THREAD, THREAD_ANCHOR + ANCHOR_SP);
}

static void leave_stub(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    struct label pending = code_new_label(code);
    mov(code, SP, FP);
    pop_record(emitter);
    ldr(code, SCRATCH, THREAD, THREAD_PENDING_EXCEPTION);
    test_and_branch(code, HS_OP_CBNZ, SCRATCH, pending);
    return_to_caller(emitter);
    code_place(code, pending);
    branch(code, emitter->labels.exception);
}

static void call_call_stub(struct hotspot_emitter *emitter, uint32_t wrapper)
{
    struct code *code = emitter->code;
    add_constant(code, X0, SP, wrapper);
    move(code, X0 + 1, XZR);
    mov_constant(code, X0 + 2, T_VOID);
    ldr(code, X0 + 3, X0, WRAPPER_METHOD);
    ldr(code, X0 + 4, X0 + 3, METHOD_FROM_INTERPRETED);
    move(code, X0 + 5, XZR);
    move(code, X0 + 6, XZR);
    ldr(code, X0 + 7, X0, WRAPPER_THREAD);
    move_constant(code, SCRATCH, workshop_get(emitter->workshop, "call stub"));
    blr(code, SCRATCH);
}

/** x19 to x28, then d8 to d15, downwards in pairs. */
static void move_c_registers(struct code *code, enum direction direction)
{
    enum {
        GENERAL_PAIRS = 5,
        PAIRS = 9,
    };
    for (uint32_t i = 0; i < PAIRS; i++) {
        uint32_t pair = direction == STORE ? i : PAIRS - 1 - i;
        uint32_t low =
            pair < GENERAL_PAIRS ? AARCH64_X19 + 2 * pair : AARCH64_V8 + 2 * (pair - GENERAL_PAIRS);
        move_pair_by_fp(code, direction, low + 1, low,
                        STUB_FIRST_SAVES - (int64_t)pair * RECORD_SIZE);
    }
}

static void call_stub(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    push_record(emitter);
    mov(code, FP, SP);
    hotspot_mark_return_address(emitter, FP, WORD_SIZE);
    sub_constant(code, SP, FP, -STUB_LOWEST);
    str(code, X0 + 7, FP, STUB_THREAD);
    store_sized(code, INT_SIZE, FP, STUB_PARAMETER_COUNT, X0 + 6);
    move_pair_by_fp(code, STORE, X0 + 4, X0 + 5, STUB_ENTRY);
    move_pair_by_fp(code, STORE, X0 + 2, X0 + 3, STUB_RESULT_TYPE);
    move_pair_by_fp(code, STORE, X0, X0 + 1, STUB_WRAPPER);
    move_c_registers(code, STORE);
    hotspot_frame_is_whole(emitter);
    move(code, THREAD, X0 + 7);
    move(code, METHOD, X0 + 3);
    clear_heap_base(code);
    mov(code, ESP, SP);
    mov(code, SENDER_SP, SP);
    blr(code, X0 + 4);

    workshop_place(emitter->workshop, "call stub return");
    move_c_registers(code, LOAD);
    mov(code, SP, FP);
    pop_record(emitter);
    ret(code);
}

static void i2c_adapter(struct hotspot_emitter *emitter)
{
    ldr(emitter->code, SCRATCH, METHOD, METHOD_FROM_COMPILED);
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    br(emitter->code, SCRATCH);
}

static void c2i_adapter(struct hotspot_emitter *emitter)
{
    mov(emitter->code, SENDER_SP, SP);
    mov(emitter->code, ESP, SP);
    ldr(emitter->code, SCRATCH, METHOD, METHOD_INTERPRETER_ENTRY);
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    br(emitter->code, SCRATCH);
}

const struct hotspot_port hotspot_aarch64 = {
    .arch = &arch_aarch64,
    .thread_register = THREAD,
    .method_register = METHOD,
    .value_register = VALUE,
    .address_register = ADDRESS,
    .local_registers = (const uint32_t[]){FP},
    .local_encodings = (const uint32_t[]){FP},
    .local_register_count = 1,
    .reserved_above = RECORD_SIZE,
    .interpreter_slots = interpreter_slots,
    .call_stub_slots = call_stub_slots,
    .first_local = {.base = AT_REGISTER, .reg = FP, .offset = FRAME_LOCALS, .is_indirect = true},
    .saves_bcp = true,
    .monitors_begin = FRAME_MONITOR_TOP,
    .set = move_constant,
    .load = load_sized,
    .store = store_sized,
    .jump = branch,
    .trap = brk_instruction,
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
