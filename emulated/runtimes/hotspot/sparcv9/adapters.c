/* The call stub, the adapters and ricochet frames on SPARC v9, as JDK 7 made them. */
#include "emulated/runtimes/hotspot/sparcv9/port.h"

enum {
    /* A ricochet frame's. */
    L1_CONTINUATION = L1_BCP,
    L2_SAVED_TARGET,
    L3_SAVED_LAYOUT,
    L4_SAVED_ARGUMENTS,
    L5_CONVERSION,
    /** Collects arguments, from an object to an object, and moves the stack by one slot. */
    CONVERSION = 1 << 20 | 12 << 16 | 12 << 12 | 10 << 8,
};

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
    set_64_bits(code, SCRATCH2, builder_get(emitter->builder, "call stub"));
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
    builder_place(emitter->builder, "call stub return");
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
    struct runtime_builder *builder = emitter->builder;
    op_constant(code, SUB, SP, PAIR, SP);
    op_constant(code, SUB, ARGUMENTS, WORD_SIZE, ARGUMENTS);
    stx(code, G0, ARGUMENTS, 0);
    save(code, MINIMUM_FRAME + PAIR);
    set_64_bits(code, L2_SAVED_TARGET, HOTSPOT_MIRROR);
    mov(code, G0, L3_SAVED_LAYOUT);
    mov(code, ARGUMENTS, L4_SAVED_ARGUMENTS);
    set(code, CONVERSION, L5_CONVERSION);
    hotspot_frame_is_whole(emitter);
    for (size_t i = 0; i < emitter->function->call_count; i++) {
        set_64_bits(code, L1_CONTINUATION,
                    builder_get(builder, "resume %zu %zu", emitter->position, i));
        op_constant(code, ADD, SP, BIAS + MINIMUM_FRAME + PAIR, ARGUMENTS);
        jump_to_method(emitter, hotspot_method(builder, hotspot_callee(emitter, i), 0),
                       builder_get(builder, "bounce"));
        builder_place(builder, "resume %zu %zu", emitter->position, i);
        hotspot_mark(emitter);
    }
    return_to_caller(emitter, I5_SAVED_SP);
}

static void bounce(struct hotspot_emitter *emitter)
{
    illtrap(emitter->code); // Where the calls that %o7 tells of would be.
    illtrap(emitter->code);
    builder_place(emitter->builder, "bounce");
    hotspot_frame_is_whole(emitter);
    hotspot_mark_transfer(emitter, NOTED_JUMP);
    jump_through(emitter->code, L1_CONTINUATION);
    hotspot_frame_is_unmade(emitter);
}

const struct hotspot_adapters hotspot_sparcv9_adapters = {
    .call_stub_slots = (const struct noted_slot[]){{0}},
    .call_call_stub = call_call_stub,
    .call_stub = call_stub,
    .i2c_adapter = i2c_adapter,
    .c2i_adapter = c2i_adapter,
    .ricochet = ricochet,
    .bounce = bounce,
};
