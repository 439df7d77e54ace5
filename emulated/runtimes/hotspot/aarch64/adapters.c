/* The call stub and the adapters on AArch64, in JDK 17's instructions. */
#include "emulated/runtimes/hotspot/aarch64/port.h"

enum {
    /* The call stub's frame, from x29. */
    STUB_THREAD = -8,
    STUB_PARAMETER_COUNT = -16,
    STUB_ENTRY = -32,
    STUB_RESULT_TYPE = -48,
    STUB_WRAPPER = -64,
    STUB_FIRST_SAVES = -80,
    STUB_LOWEST = -208,
};

static const struct noted_slot call_stub_slots[] = {{"call_wrapper", FROM_FP(STUB_WRAPPER)}, {0}};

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
    move_constant(code, SCRATCH, builder_get(emitter->builder, "call stub"));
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

    builder_place(emitter->builder, "call stub return");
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

const struct hotspot_adapters hotspot_aarch64_adapters = {
    .call_stub_slots = call_stub_slots,
    .call_call_stub = call_call_stub,
    .call_stub = call_stub,
    .i2c_adapter = i2c_adapter,
    .c2i_adapter = c2i_adapter,
};
