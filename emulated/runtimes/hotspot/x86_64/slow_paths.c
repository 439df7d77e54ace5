/* Exceptions, safepoints in loops and deoptimisation on x86_64, with JDK 17's use of the stack. */
#include "emulated/runtimes/hotspot/x86_64/port.h"

enum {
    EXCEPTION_PC = RDX,
    HANDLER = RBX,
    CALL_SIZE = 5,
    POLL_SIZE = 3,
};

static void begin_leaf(struct code *code)
{
    move(code, RAX, RDI);
}

static void add_case(struct code *code, uint64_t argument, uint64_t result)
{
    struct label other = code_new_label(code);
    move_constant(code, SCRATCH, argument);
    op(code, CMP, RDI, SCRATCH);
    jump_if(code, NOT_EQUAL, other);
    move_constant(code, RAX, result);
    code_place(code, other);
}

static void call_blob(struct hotspot_emitter *emitter, struct label target)
{
    call(emitter->code, target);
}

static uint64_t look_up(struct hotspot_emitter *emitter, struct label leaf)
{
    load(emitter->code, RDI, RBP, WORD_SIZE);
    call(emitter->code, leaf);
    return code_address(emitter->code);
}

/** The word stays where it was, in the red zone. */
static void pop_exception_pc(struct hotspot_emitter *emitter)
{
    pop(emitter->code, EXCEPTION_PC);
    hotspot_mark_return_address(emitter, RSP, -WORD_SIZE);
}

static void jump_to_result(struct hotspot_emitter *emitter)
{
    move(emitter->code, HANDLER, RAX);
    pop_exception_pc(emitter);
    return_through(emitter, HANDLER);
}

static void return_to_result(struct hotspot_emitter *emitter)
{
    store(emitter->code, RBP, WORD_SIZE, RAX);
}

static void forward(struct hotspot_emitter *emitter)
{
    load(emitter->code, RDI, RSP, 0);
    call(emitter->code, emitter->labels.find_handler);
    jump_to_result(emitter);
}

static uint64_t exception_blob(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    hotspot_mark_return_in_register(emitter);
    push(code, EXCEPTION_PC);
    hotspot_mark_return_address(emitter, RSP, 0);
    emitter->port->enter(emitter, false);
    store(code, THREAD, THREAD_EXCEPTION_PC, EXCEPTION_PC);
    uint64_t resume = look_up(emitter, emitter->labels.sine);
    take_down(emitter);
    pop_exception_pc(emitter);
    load(code, X86_64_R8, THREAD, THREAD_EXCEPTION_PC);
    mov_constant(code, EXCEPTION_PC, 0);
    return_through(emitter, X86_64_R8);
    return resume;
}

static void take_exception_pc(struct code *code)
{
    move(code, RAX, EXCEPTION_PC);
}

/** The call stands for the signal, whose handler would note the pc in the thread. */
static uint64_t stop_at_poll(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    struct runtime_builder *builder = emitter->builder;
    move_constant(code, SCRATCH, builder_get(builder, "poll %zu", emitter->position));
    store(code, THREAD, THREAD_SAVED_EXCEPTION_PC, SCRATCH);
    call(code, emitter->labels.loop_safepoint);
    uint64_t address = code_address(code);
    builder_set(builder, address, "poll %zu", emitter->position);
    put_sized(code, INT_SIZE, HS_OP_TEST, encoding(RAX), SCRATCH, 0);
    return address;
}

/** It begins with no return address, as it would after the signal. */
static uint64_t loop_safepoint(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    store(code, RSP, 0, RAX);
    emitter->port->enter(emitter, false);
    load(code, RAX, THREAD, THREAD_SAVED_EXCEPTION_PC);
    return_to_result(emitter);
    uint64_t resume = look_up(emitter, emitter->labels.sine);
    op_constant(code, ADD, RAX, POLL_SIZE);
    return_to_result(emitter);
    emitter->port->leave(emitter);
    return resume;
}

/** Once the sp has moved, the tables no longer lead to the original pc. */
static void unpack(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    struct label next = code_new_label(code);
    call(code, next);
    code_place(code, next);
    emitter->depth = 1;
    emitter->stored_depth = 0;
    emitter->slots = NULL;
    emitter->return_address.base = NOWHERE;
    emitter->knows_only_method = emitter->has_unnoted_slots = true;
    hotspot_mark_transfer(emitter, NOTED_CALL);
    put_memory(code, OP_ALU_IMM8, SUB, RSP, 0);
    put_signed(code, CALL_SIZE);
    jmp(code, emitter->labels.deoptimiser);
}

const struct hotspot_slow_paths hotspot_x86_64_slow_paths = {
    .intrinsics = hotspot_x86_64_intrinsics,
    .exception_pc = EXCEPTION_PC,
    .begin_leaf = begin_leaf,
    .add_case = add_case,
    .call_blob = call_blob,
    .pop_frame = pop_frame,
    .take_down = take_down,
    .look_up = look_up,
    .jump_to_result = jump_to_result,
    .return_to_result = return_to_result,
    .forward = forward,
    .exception_blob = exception_blob,
    .take_exception_pc = take_exception_pc,
    .stop_at_poll = stop_at_poll,
    .loop_safepoint = loop_safepoint,
    .unpack = unpack,
};
