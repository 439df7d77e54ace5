/* The call stub and the adapters on x86_64, in JDK 17's instructions. */
#include "emulated/runtimes/hotspot/x86_64/port.h"

enum {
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

static const struct noted_slot call_stub_slots[] = {
    {"call_wrapper", FROM_RBP(STUB_WRAPPER)},
    {"parameter_count", FROM_RBP(STUB_PARAMETER_COUNT)},
    {0},
};

static const uint32_t c_registers[] = {X86_64_RBX, X86_64_R12, X86_64_R13, X86_64_R14, X86_64_R15};

static void call_call_stub(struct hotspot_emitter *emitter, uint32_t wrapper)
{
    struct code *code = emitter->code;
    lea(code, RDI, RSP, wrapper);
    load(code, RAX, RDI, WRAPPER_THREAD);
    store(code, RSP, STUB_THREAD - RECORD_SIZE, RAX);
    store_zero(code, RSP, STUB_PARAMETER_COUNT - RECORD_SIZE);
    mov_constant(code, RSI, 0);
    mov_constant(code, RDX, T_VOID);
    load(code, RCX, RDI, WRAPPER_METHOD);
    load(code, X86_64_R8, RCX, METHOD_FROM_INTERPRETED);
    mov_constant(code, X86_64_R9, 0);
    move_constant(code, RAX, builder_get(emitter->builder, "call stub"));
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
    load(code, THREAD, RBP, STUB_THREAD);
    clear_heap_base(code);
    load(code, METHOD, RBP, STUB_METHOD);
    load(code, RSI, RBP, STUB_ENTRY);
    move(code, BCP, RSP);
    put_narrow(code, OP_GROUP5, GROUP5_CALL, RSI);

    builder_place(emitter->builder, "call stub return");
    lea(code, RSP, RBP, STUB_LOWEST);
    for (size_t i = COUNT_OF(c_registers); i-- > 0;)
        load(code, c_registers[i], RBP, STUB_FIRST_SAVE - (int64_t)i * WORD_SIZE);
    op_constant(code, ADD, RSP, -STUB_LOWEST);
    hotspot_frame_is_unmade(emitter);
    hotspot_mark_return_address(emitter, RSP, WORD_SIZE);
    pop_rbp(emitter);
    ret(code);
}

static void i2c_adapter(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    load(code, RAX, RSP, 0);
    hotspot_mark_return_in_register(emitter);
    move(code, SCRATCH2, RSP);
    op_constant(code, AND, RSP, -STACK_ALIGNMENT);
    push(code, RAX);
    hotspot_mark_return_address(emitter, RSP, 0);
    move(code, RAX, SCRATCH2);
    load(code, SCRATCH2, METHOD, METHOD_FROM_COMPILED);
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
    load(code, RCX, METHOD, METHOD_INTERPRETER_ENTRY);
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    jump_through(code, RCX);
}

const struct hotspot_adapters hotspot_x86_64_adapters = {
    .call_stub_slots = call_stub_slots,
    .described_call_stub_words = 1 - STUB_LOWEST / WORD_SIZE,
    .call_call_stub = call_call_stub,
    .call_stub = call_stub,
    .i2c_adapter = i2c_adapter,
    .c2i_adapter = c2i_adapter,
};
