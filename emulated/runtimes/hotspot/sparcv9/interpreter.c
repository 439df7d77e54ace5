/* Interpreter frames on SPARC v9, as JDK 7 made them. */
#include "emulated/runtimes/hotspot/sparcv9/port.h"

#define FROM_FP(words) .where = {.base = AT_REGISTER, .reg = FP, .offset = BIAS + (words)*WORD_SIZE}

static const struct noted_slot interpreter_slots[] = {
    {"d_scratch_fp", FROM_FP(-2)},
    {"l_scratch_fp", FROM_FP(-4)},
    {"padding", FROM_FP(-5)},
    {"oop_temp", FROM_FP(-6)},
    {0},
};

/** Turns a count of words, plus `extra`, into bytes, rounded up to a pair. */
static void words_to_bytes(struct code *code, uint32_t reg, int64_t extra)
{
    op_constant(code, ADD, reg, extra + 1, reg);
    op_constant(code, AND, reg, -2, reg);
    sllx(code, reg, 3, reg);
}

/** The locals live in the caller's frame, which it extends before it opens its own window. */
static void method_entry(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    ldx(code, METHOD, METHOD_CONSTANT_PART, SCRATCH);
    load_sized(code, 2, SCRATCH2, SCRATCH, CONST_METHOD_MAX_LOCALS);
    load_sized(code, 2, ADDRESS, SCRATCH, CONST_METHOD_PARAMETERS);
    op(code, SUB, SCRATCH2, ADDRESS, SCRATCH2);
    words_to_bytes(code, SCRATCH2, 0);
    load_sized(code, 2, SCRATCH, SCRATCH, CONST_METHOD_MAX_STACK);
    words_to_bytes(code, SCRATCH, MINIMUM_FRAME / WORD_SIZE + VM_LOCAL_WORDS);
    op(code, SUB, SP, SCRATCH2, SP);
    op(code, SUB, G0, SCRATCH, SCRATCH);
    op(code, SAVE, SP, SCRATCH, SP);

    ldx(code, METHOD, METHOD_CONSTANT_PART, L1_BCP);
    ldx(code, L1_BCP, CONST_METHOD_POOL, L6_CACHE);
    op_constant(code, ADD, L1_BCP, CONST_METHOD_SIZE, L1_BCP);
    mov(code, METHOD, L2_METHOD);
    ldx(code, L6_CACHE, POOL_CACHE, L6_CACHE);
    op_constant(code, ADD, FP, BIAS - VM_LOCAL_WORDS * WORD_SIZE, L4_MONITORS);
    op_constant(code, SUB, L4_MONITORS, WORD_SIZE, L0_ESP);
    hotspot_store_locals(emitter, ARGUMENTS, -WORD_SIZE);
    op_constant(code, SUB, ARGUMENTS, WORD_SIZE, L3_LOCALS);
    hotspot_frame_is_whole(emitter);
}

static void fill_expression_stack(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    const uint32_t *options = emitter->function->options;
    for (uint32_t i = 0; i < options[HOTSPOT_MONITORS]; i++) {
        op_constant(code, SUB, SP, MONITOR_SIZE, SP);
        op_constant(code, SUB, L0_ESP, MONITOR_SIZE, L0_ESP);
        op_constant(code, SUB, L4_MONITORS, MONITOR_SIZE, L4_MONITORS);
    }
    for (uint32_t i = 0; i < options[HOTSPOT_OPERANDS]; i++) {
        stx(code, L6_CACHE, L0_ESP, 0);
        op_constant(code, SUB, L0_ESP, WORD_SIZE, L0_ESP);
    }
}

static void advance_bcp(struct code *code, uint32_t distance)
{
    op(code, ADD, L1_BCP, operand(code, distance), L1_BCP);
}

static void invoke(struct hotspot_emitter *emitter, uint64_t method, uint64_t return_entry)
{
    mov(emitter->code, SP, L5_LAST_SP);
    op_constant(emitter->code, ADD, L0_ESP, WORD_SIZE, ARGUMENTS);
    jump_to_method(emitter, method, return_entry);
}

static void return_entry(struct hotspot_emitter *emitter)
{
    mov(emitter->code, L5_LAST_SP, SP);
}

static void remove_activation(struct hotspot_emitter *emitter)
{
    return_to_caller(emitter, I5_SAVED_SP);
}

const struct hotspot_interpreter hotspot_sparcv9_interpreter = {
    .monitors_begin = -VM_LOCAL_WORDS * WORD_SIZE,
    .slots = interpreter_slots,
    .first_local = {.base = AT_REGISTER, .reg = L3_LOCALS},
    .method_entry = method_entry,
    .fill_expression_stack = fill_expression_stack,
    .advance_bcp = advance_bcp,
    .invoke = invoke,
    .return_entry = return_entry,
    .remove_activation = remove_activation,
};
