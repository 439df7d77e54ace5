/* The frames of nmethods, native wrappers and stubs on SPARC v9, as JDK 7 made them. */
#include "emulated/runtimes/hotspot/sparcv9/port.h"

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

static void count_recursion(struct code *code, uint32_t limit, struct label innermost)
{
    set(code, limit, SCRATCH);
    cmp(code, HEAP_BASE, SCRATCH);
    branch_if(code, GREATER_OR_EQUAL_UNSIGNED, innermost);
    nop(code);
    op_constant(code, ADD, HEAP_BASE, 1, HEAP_BASE);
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
    set_64_bits(emitter->code, SCRATCH2, builder_get(emitter->builder, "polling page"));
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
    set_64_bits(code, VALUE, handler - RETURN_OFFSET);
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

static const uint32_t local_registers[] = {SPARC_L0,     SPARC_L0 + 1, SPARC_L0 + 2, SPARC_L0 + 3,
                                           SPARC_L0 + 4, SPARC_L0 + 5, SPARC_L0 + 6};

const struct hotspot_port hotspot_sparcv9 = {
    .arch = &arch_sparcv9,
    .interpreter = &hotspot_sparcv9_interpreter,
    .adapters = &hotspot_sparcv9_adapters,
    .thread_register = THREAD,
    .method_register = METHOD,
    .value_register = VALUE,
    .address_register = ADDRESS,
    .local_registers = local_registers,
    .local_encodings = local_registers,
    .local_register_count = COUNT_OF(local_registers),
    .reserved_below = MINIMUM_FRAME,
    .has_windows = true,
    .set = set_64_bits,
    .load = load_sized,
    .store = store_sized,
    .jump = jump,
    .trap = illtrap,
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
    .resume_java = resume_java,
    .leave = leave_stub,
};
