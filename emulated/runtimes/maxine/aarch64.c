/* Maxine's entries, prologues, epilogues and adapters on AArch64. A push takes 16 bytes. */
#include "emulated/ports/aarch64/mnemonics.h"
#include "emulated/runtimes/maxine/methods.h"

enum {
    SP = AARCH64_SP,
    FP = AARCH64_FP,
    LR = AARCH64_LR,
    VALUE = AARCH64_X0 + 9,
    THREAD_LOCAL = AARCH64_X0 + 10,
    DEPTH = AARCH64_X0 + 11,

    PUSH_SIZE = 16,
    /** The caller's frame pointer, and room for arguments. */
    BASELINE_TO_OPT_SIZE = 2 * PUSH_SIZE,
};

/** ldr reg, [base] */
static void load_from(struct code *code, uint32_t reg, uint32_t base)
{
    put_registers(code, OP_STR_GENERAL | LOAD | STR_UNSIGNED_OFFSET, reg, base);
}

static void push_alone(struct code *code, uint32_t reg)
{
    move_single(code, STORE, reg, PRE_INDEX, -PUSH_SIZE);
}

static void pop_alone(struct code *code, uint32_t reg)
{
    move_single(code, LOAD, reg, POST_INDEX, PUSH_SIZE);
}

/* These two move the sp in one step, whatever the size. */

static void lower_sp(struct code *code, uint32_t size)
{
    if (size < IMMEDIATE_LIMIT) {
        sub_constant(code, SP, SP, size);
    } else {
        mov_constant(code, VALUE, size);
        sub(code, SP, SP, VALUE);
    }
}

static void raise_sp(struct code *code, uint32_t size)
{
    if (size < IMMEDIATE_LIMIT) {
        add_constant(code, SP, SP, size);
    } else {
        mov_constant(code, VALUE, size);
        add(code, SP, SP, VALUE);
    }
}

static void note_built(const struct maxine_routine *routine)
{
    routine->record->built_offset = code_table_offset(routine->builder, routine->record);
}

/** The adapter returns to the method's caller, so it takes the place of this frame. */
static void call_adapter(struct maxine_routine *routine)
{
    push_alone(routine->code, LR);
    maxine_mark(routine, 0, NOTED_TAIL_CALL);
    bl(routine->code, routine->adapter);
    maxine_mark(routine, 0, NOTED_NOTHING);
}

static void entries(struct maxine_routine *routine, struct label opt_entry)
{
    struct code *code = routine->code;
    if (!routine->has_adapter) {
        nop(code);
        nop(code);
        code_place(code, opt_entry);
    } else if (routine->record->kind == MAXINE_BASELINE) {
        struct label end = code_new_label(code);
        branch(code, end);
        nop(code);
        code_place(code, opt_entry);
        call_adapter(routine);
        code_place(code, end);
    } else {
        call_adapter(routine);
        code_place(code, opt_entry);
    }
}

static void prologue(struct maxine_routine *routine)
{
    struct code *code = routine->code;
    push_alone(code, LR);
    if (routine->record->kind == MAXINE_BASELINE) {
        push_alone(code, FP);
        maxine_mark(routine, HOLDS_CALLER_FP, NOTED_NOTHING);
        sub_constant(code, FP, SP, MAXINE_TEMPLATE_SIZE);
        lower_sp(code, routine->record->frame_size - PUSH_SIZE);
    } else {
        lower_sp(code, routine->record->frame_size);
    }
    note_built(routine);
}

/** Leaves a frame whose sp is at the caller's frame pointer, and pops its arguments. */
static void return_to_baseline(struct maxine_routine *routine)
{
    struct code *code = routine->code;
    pop_alone(code, FP);
    maxine_mark(routine, routine->holds & HOLDS_RETURN_ADDRESS, NOTED_NOTHING);
    pop_alone(code, LR);
    maxine_mark(routine, 0, NOTED_NOTHING);
    raise_sp(code, routine->record->arguments_size);
    maxine_mark(routine, 0, NOTED_RETURN);
    ret(code);
}

static void return_to_opt(struct maxine_routine *routine)
{
    pop_alone(routine->code, LR);
    maxine_mark(routine, 0, NOTED_NOTHING);
    ret(routine->code);
}

static void epilogue(struct maxine_routine *routine)
{
    if (routine->record->kind == MAXINE_BASELINE) {
        add_constant(routine->code, SP, FP, MAXINE_TEMPLATE_SIZE);
        return_to_baseline(routine);
    } else {
        raise_sp(routine->code, routine->record->frame_size);
        return_to_opt(routine);
    }
}

/** The link register holds the address of the method's body. */
static void adapter(struct maxine_routine *routine, const struct function *callee)
{
    struct code *code = routine->code;
    struct code_record *record = routine->record;
    bool to_opt = record->kind == MAXINE_BASELINE_TO_OPT;
    record->frame_size = to_opt ? BASELINE_TO_OPT_SIZE : record->arguments_size;
    maxine_mark(routine, HOLDS_RETURN_ADDRESS, NOTED_NOTHING);
    if (to_opt) {
        push_alone(code, FP);
        maxine_mark(routine, HOLDS_RETURN_ADDRESS | HOLDS_CALLER_FP, NOTED_NOTHING);
        mov(code, FP, SP);
        lower_sp(code, record->frame_size - PUSH_SIZE);
        note_built(routine);
        blr(code, LR);
        mov(code, SP, FP);
        return_to_baseline(routine);
    } else {
        lower_sp(code, record->frame_size);
        note_built(routine);
        maxine_store_arguments(routine, callee);
        blr(code, LR);
        return_to_opt(routine);
    }
}

static void store_constant(struct code *code, uint32_t offset, uint64_t value)
{
    mov_constant(code, VALUE, value);
    move_single(code, STORE, VALUE, OFFSET, offset);
}

static void link_anchor(struct code *code, uint64_t newest)
{
    mov_constant(code, THREAD_LOCAL, newest);
    load_from(code, VALUE, THREAD_LOCAL);
    move_single(code, STORE, VALUE, OFFSET, ANCHOR_PREVIOUS);
    mov(code, VALUE, SP);
    move_single(code, STORE, VALUE, OFFSET, ANCHOR_SP);
    move_single(code, STORE, FP, OFFSET, ANCHOR_FP);
    add_constant(code, VALUE, SP, ANCHOR);
    store_at(code, VALUE, THREAD_LOCAL);
}

static void unlink_anchor(struct code *code, uint64_t newest)
{
    mov_constant(code, THREAD_LOCAL, newest);
    move_single(code, LOAD, VALUE, OFFSET, ANCHOR_PREVIOUS);
    store_at(code, VALUE, THREAD_LOCAL);
}

static void clear_depth(struct code *code)
{
    mov_constant(code, DEPTH, 0);
}

static void deepen(struct code *code, uint32_t limit, struct label innermost)
{
    mov_constant(code, VALUE, limit);
    cmp(code, DEPTH, VALUE);
    branch_if(code, HIGHER_OR_SAME, innermost);
    add_constant(code, DEPTH, DEPTH, 1);
}

void maxine_emit_aarch64(struct runtime_builder *builder, uint32_t module)
{
    static const struct maxine_isa isa = {entries,     prologue,       epilogue,    adapter,
                                          lower_sp,    store_constant, link_anchor, unlink_anchor,
                                          clear_depth, deepen};
    (void)module;
    maxine_emit_methods(builder, &isa);
}
