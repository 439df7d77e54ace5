/*
 * Maxine's entries, prologues, epilogues and adapters on SPARC v9. Every frame opens a window, and
 * its slots lie above the save area and the argument home, so offsets count from there.
 */
#include "emulated/ports/sparcv9/mnemonics.h"
#include "emulated/runtimes/maxine/methods.h"

enum {
    SP = SPARC_SP,
    FP = SPARC_FP,
    DEPTH = SPARC_G0 + 4,
    VALUE = SPARC_O0,
    THREAD_LOCAL = SPARC_O0 + 1,
    /** From the sp register to the first slot. */
    SLOTS = 2047 + MAXINE_WINDOW_AREA_SIZE,
};

static void jump(struct code *code, struct label target)
{
    branch_if(code, ALWAYS, target);
    nop(code);
}

static void lower_sp(struct code *code, uint32_t size)
{
    op(code, SUB, SP, operand(code, size), SP);
}

/** The adapter returns to the method's caller, so it takes the place of this frame. */
static void jump_to_adapter(struct maxine_routine *routine)
{
    maxine_mark(routine, 0, NOTED_TAIL_CALL);
    jump(routine->code, routine->adapter);
    maxine_mark(routine, 0, NOTED_NOTHING);
}

static void entries(struct maxine_routine *routine, struct label opt_entry)
{
    struct code *code = routine->code;
    routine->prologue = code_new_label(code);
    if (routine->record->kind != MAXINE_BASELINE) {
        jump_to_adapter(routine);
        code_place(code, opt_entry);
    } else if (routine->has_adapter) {
        jump(code, routine->prologue);
        code_place(code, opt_entry);
        jump_to_adapter(routine);
    } else {
        nop(code);
        nop(code);
        code_place(code, opt_entry);
    }
    code_place(code, routine->prologue);
}

static void prologue(struct maxine_routine *routine)
{
    int64_t size = (int64_t)routine->record->frame_size + MAXINE_WINDOW_AREA_SIZE;
    op(routine->code, SAVE, SP, operand(routine->code, -size), SP);
    routine->record->built_offset = code_table_offset(routine->builder, routine->record);
}

static void epilogue(struct maxine_routine *routine)
{
    const struct code_record *record = routine->record;
    bool pops = record->kind == MAXINE_BASELINE || record->kind == MAXINE_BASELINE_TO_OPT;
    maxine_mark(routine, 0, NOTED_RETURN);
    ret(routine->code);
    op_constant(routine->code, RESTORE, FP, pops ? record->arguments_size : 0, SP);
}

static void adapter(struct maxine_routine *routine, const struct function *callee)
{
    bool to_baseline = routine->record->kind == MAXINE_OPT_TO_BASELINE;
    routine->record->frame_size = to_baseline ? routine->record->arguments_size : 0;
    maxine_mark(routine, 0, NOTED_NOTHING);
    prologue(routine);
    if (to_baseline)
        maxine_store_arguments(routine, callee);
    call(routine->code, routine->prologue);
    nop(routine->code);
    epilogue(routine);
}

static void store_constant(struct code *code, uint32_t offset, uint64_t value)
{
    set_64_bits(code, VALUE, value);
    put_format3(code, FORMAT_MEMORY, OP3_STX, SP, operand(code, (int64_t)SLOTS + offset), VALUE);
}

/** The anchor has the sp and the fp as the registers do, biased. */
static void link_anchor(struct code *code, uint64_t newest)
{
    set_64_bits(code, THREAD_LOCAL, newest);
    ldx(code, THREAD_LOCAL, 0, VALUE);
    stx(code, VALUE, SP, SLOTS + ANCHOR_PREVIOUS);
    stx(code, SP, SP, SLOTS + ANCHOR_SP);
    stx(code, FP, SP, SLOTS + ANCHOR_FP);
    stx(code, SPARC_I7, SP, SLOTS + ANCHOR_LINK);
    op_constant(code, ADD, SP, SLOTS + ANCHOR, VALUE);
    stx(code, VALUE, THREAD_LOCAL, 0);
}

static void unlink_anchor(struct code *code, uint64_t newest)
{
    set_64_bits(code, THREAD_LOCAL, newest);
    ldx(code, SP, SLOTS + ANCHOR_PREVIOUS, VALUE);
    stx(code, VALUE, THREAD_LOCAL, 0);
}

static void clear_depth(struct code *code)
{
    mov(code, SPARC_G0, DEPTH);
}

static void deepen(struct code *code, uint32_t limit, struct label innermost)
{
    cmp(code, DEPTH, operand(code, limit));
    branch_if(code, GREATER_OR_EQUAL_UNSIGNED, innermost);
    nop(code);
    op_constant(code, ADD, DEPTH, 1, DEPTH);
}

void maxine_emit_sparcv9(struct runtime_builder *builder, uint32_t module)
{
    static const struct maxine_isa isa = {entries,     prologue,       epilogue,    adapter,
                                          lower_sp,    store_constant, link_anchor, unlink_anchor,
                                          clear_depth, deepen};
    (void)module;
    maxine_emit_methods(builder, &isa);
}
