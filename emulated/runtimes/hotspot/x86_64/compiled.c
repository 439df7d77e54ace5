/* The frames of nmethods, native wrappers and stubs on x86_64, in JDK 17's instructions. */
#include "emulated/runtimes/hotspot/x86_64/port.h"

static void count_recursion(struct code *code, uint32_t limit, struct label innermost)
{
    op_constant(code, CMP, HEAP_BASE, limit);
    jump_if(code, ABOVE_OR_EQUAL, innermost);
    op_constant(code, ADD, HEAP_BASE, 1);
}

static void return_to_caller(const struct hotspot_emitter *emitter)
{
    hotspot_mark_transfer(emitter, NOTED_RETURN);
    ret(emitter->code);
    hotspot_mark(emitter);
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
    load(emitter->code, SCRATCH, THREAD, THREAD_POLLING_PAGE);
    uint64_t address = code_address(emitter->code);
    put_sized(emitter->code, INT_SIZE, HS_OP_TEST, encoding(RAX), SCRATCH, 0);
    return address;
}

static void epilogue(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    struct label slow_path = code_new_label(code);
    pop_frame(emitter);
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
    load(emitter->code, RAX, RSP, 0);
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

/** A native method gives a pc that is merely inside itself, and a stub gives none. */
static void set_anchor(struct hotspot_emitter *emitter, uint64_t resume)
{
    (void)resume;
    struct code *code = emitter->code;
    if (emitter->routine->role == ROLE_INTERPRETER)
        store(code, THREAD, THREAD_ANCHOR + ANCHOR_FP, RBP);
    if (emitter->routine->role != ROLE_RUNTIME_STUB) {
        move_constant(code, SCRATCH, code_address(code));
        store(code, THREAD, THREAD_ANCHOR + ANCHOR_PC, SCRATCH);
    }
    store(code, THREAD, THREAD_ANCHOR + ANCHOR_SP, RSP);
}

static void leave_stub(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    struct label pending = code_new_label(code);
    take_down(emitter);
    put_memory(code, OP_ALU_IMM32, CMP, THREAD, THREAD_PENDING_EXCEPTION);
    bytes_add_word(&code->text, INT_SIZE, 0);
    jump_if(code, NOT_EQUAL, pending);
    return_to_caller(emitter);
    code_place(code, pending);
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    jmp(code, emitter->labels.exception);
}

const struct hotspot_port hotspot_x86_64 = {
    .arch = &arch_x86_64,
    .interpreter = &hotspot_x86_64_interpreter,
    .adapters = &hotspot_x86_64_adapters,
    .slow_paths = &hotspot_x86_64_slow_paths,
    .newest_jdk = HOTSPOT_JDK_25,
    .thread_register = THREAD,
    .method_register = METHOD,
    .value_register = RDX,
    .address_register = RCX,
    .local_registers = (const uint32_t[]){RBP},
    .local_encodings = (const uint32_t[]){5},
    .local_register_count = 1,
    .reserved_above = RECORD_SIZE,
    .set = move_constant,
    .load = load_sized,
    .store = store_sized,
    .jump = jmp,
    .trap = halt,
    .count_recursion = count_recursion,
    .end_recursion = clear_heap_base,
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
};
