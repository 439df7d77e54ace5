/* Exceptions, safepoints in loops and deoptimisation on AArch64, with JDK 17's use of the stack. */
#include "emulated/runtimes/hotspot/aarch64/port.h"

enum {
    INSTRUCTION_SIZE = 4
};

/** The argument and the result are in one register. */
static void begin_leaf(struct code *code)
{
    move(code, SCRATCH2, X0);
}

static void add_case(struct code *code, uint64_t argument, uint64_t result)
{
    struct label other = code_new_label(code);
    move_constant(code, SCRATCH, argument);
    cmp(code, SCRATCH2, SCRATCH);
    branch_if(code, NOT_EQUAL, other);
    move_constant(code, X0, result);
    code_place(code, other);
}

/** C1 sets the link register itself, and jumps. */
static void call_blob(struct hotspot_emitter *emitter, struct label target)
{
    struct code *code = emitter->code;
    if (!emitter->function->options[HOTSPOT_IS_C1]) {
        bl(code, target);
        return;
    }
    adr(code, LR, code_address(code) + INSTRUCTION_SIZE + INSTRUCTION_SIZE);
    hotspot_mark_transfer(emitter, NOTED_CALL);
    branch(code, target);
}

static uint64_t look_up(struct hotspot_emitter *emitter, struct label leaf)
{
    ldr(emitter->code, X0, FP, WORD_SIZE);
    bl(emitter->code, leaf);
    return code_address(emitter->code);
}

static void jump_to_result(struct hotspot_emitter *emitter)
{
    move(emitter->code, HANDLER, X0);
    move(emitter->code, EXCEPTION_PC, LR);
    return_through(emitter, HANDLER);
}

static void return_to_result(struct hotspot_emitter *emitter)
{
    str(emitter->code, X0, FP, WORD_SIZE);
}

static void forward(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    move(code, X0, LR);
    move(code, SPARE_LINK, LR);
    move_pair(code, STORE, SCRATCH, METHOD, PRE_INDEX, -RECORD_SIZE);
    bl(code, emitter->labels.find_handler);
    move_pair(code, LOAD, SCRATCH, METHOD, POST_INDEX, RECORD_SIZE);
    move(code, LR, SPARE_LINK);
    move(code, EXCEPTION_PC, SPARE_LINK);
    move(code, SPARE_LINK, X0);
    return_through(emitter, SPARE_LINK);
}

static uint64_t exception_blob(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    move(code, LR, EXCEPTION_PC);
    emitter->port->enter(emitter, false);
    str(code, EXCEPTION_PC, THREAD, THREAD_EXCEPTION_PC);
    uint64_t resume = look_up(emitter, emitter->labels.sine);
    mov(code, SP, FP);
    hotspot_frame_is_unmade(emitter);
    hotspot_mark_return_address(emitter, SP, WORD_SIZE);
    move_pair(code, LOAD, FP, EXCEPTION_PC, POST_INDEX, RECORD_SIZE);
    hotspot_mark_return_in_register(emitter);
    ldr(code, SCRATCH, THREAD, THREAD_EXCEPTION_PC);
    return_through(emitter, SCRATCH);
    return resume;
}

static void take_exception_pc(struct code *code)
{
    move(code, X0, EXCEPTION_PC);
}

/** The call stands for the signal, whose handler would note the pc in the thread. */
static uint64_t stop_at_poll(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    uint64_t address = code_address(code) + UINT64_C(3) * INSTRUCTION_SIZE;
    adr(code, SCRATCH, address);
    str(code, SCRATCH, THREAD, THREAD_SAVED_EXCEPTION_PC);
    bl(code, emitter->labels.loop_safepoint);
    load_sized(code, INT_SIZE, XZR, SCRATCH, 0);
    return address;
}

/** It begins with no return address, as it would after the signal. */
static uint64_t loop_safepoint(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    move(code, LR, METHOD);
    emitter->port->enter(emitter, false);
    ldr(code, X0, THREAD, THREAD_SAVED_EXCEPTION_PC);
    return_to_result(emitter);
    uint64_t resume = look_up(emitter, emitter->labels.sine);
    add_constant(code, X0, X0, INSTRUCTION_SIZE);
    return_to_result(emitter);
    emitter->port->leave(emitter);
    return resume;
}

static void unpack(struct hotspot_emitter *emitter)
{
    adr(emitter->code, LR, code_address(emitter->code));
    hotspot_mark_transfer(emitter, NOTED_CALL);
    branch(emitter->code, emitter->labels.deoptimiser);
}

const struct hotspot_slow_paths hotspot_aarch64_slow_paths = {
    .intrinsics = hotspot_aarch64_intrinsics,
    .exception_pc = EXCEPTION_PC,
    .begin_leaf = begin_leaf,
    .add_case = add_case,
    .call_blob = call_blob,
    .pop_frame = hotspot_aarch64_pop_frame,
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
