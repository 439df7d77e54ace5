/* The frames of nmethods, native wrappers and stubs on AArch64, in JDK 17's instructions. */
#include "emulated/runtimes/hotspot/aarch64/port.h"

enum {
    /** From this size on, a frame's record is pushed first. */
    LARGE_FRAME = 528,
};

static void count_recursion(struct code *code, uint32_t limit, struct label innermost)
{
    mov_constant(code, SCRATCH, limit);
    cmp(code, HEAP_BASE, SCRATCH);
    branch_if(code, HIGHER_OR_SAME, innermost);
    add_constant(code, HEAP_BASE, HEAP_BASE, 1);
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

void hotspot_aarch64_pop_frame(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    uint32_t size = emitter->routine->frame_size;
    if (size >= LARGE_FRAME) {
        move_sp(emitter, false);
        pop_record(emitter);
    } else {
        move_pair(code, LOAD, FP, LR, OFFSET, size - RECORD_SIZE);
        add_constant(code, SP, SP, size);
        hotspot_frame_is_unmade(emitter);
        hotspot_mark_return_in_register(emitter);
    }
}

static void epilogue(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    struct label slow_path = code_new_label(code);
    hotspot_aarch64_pop_frame(emitter);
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
    if (emitter->routine->role == ROLE_INTERPRETER)
        str(code, FP, THREAD, THREAD_ANCHOR + ANCHOR_FP);
    adr(code, SCRATCH, resume);
    str(code, SCRATCH, THREAD, THREAD_ANCHOR + ANCHOR_PC);
    mov(code, SCRATCH, SP);
    str(code, SCRATCH, THREAD, THREAD_ANCHOR + ANCHOR_SP);
}

static void leave_stub(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    struct label pending = code_new_label(code);
    take_down(emitter);
    ldr(code, SCRATCH, THREAD, THREAD_PENDING_EXCEPTION);
    test_and_branch(code, HS_OP_CBNZ, SCRATCH, pending);
    return_to_caller(emitter);
    code_place(code, pending);
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    branch(code, emitter->labels.exception);
}

const struct hotspot_port hotspot_aarch64 = {
    .arch = &arch_aarch64,
    .interpreter = &hotspot_aarch64_interpreter,
    .adapters = &hotspot_aarch64_adapters,
    .slow_paths = &hotspot_aarch64_slow_paths,
    .thread_register = THREAD,
    .method_register = METHOD,
    .value_register = VALUE,
    .address_register = ADDRESS,
    .local_registers = (const uint32_t[]){FP},
    .local_encodings = (const uint32_t[]){FP},
    .local_register_count = 1,
    .reserved_above = RECORD_SIZE,
    .set = move_constant,
    .load = load_sized,
    .store = store_sized,
    .jump = branch,
    .trap = brk_instruction,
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
