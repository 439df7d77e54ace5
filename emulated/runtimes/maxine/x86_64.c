/* Maxine's entries, prologues, epilogues and adapters on AMD64. */
#include "emulated/ports/x86_64/mnemonics.h"
#include "emulated/runtimes/maxine/methods.h"

enum {
    RSP = X86_64_RSP,
    RBP = X86_64_RBP,
    /** An adapter keeps the address of the method's body here. */
    BODY = X86_64_RAX,
    VALUE = X86_64_R10,
    THREAD_LOCAL = X86_64_R11,
    DEPTH = X86_64_R8,

    OP_ENTER = 0xc8,
    /** The body's address, the caller's rbp, and a word that aligns the sp. */
    BASELINE_TO_OPT_SIZE = 3 * WORD_SIZE,
};

static const uint8_t nop3[] = {0x0f, 0x1f, 0x00};
static const uint8_t nop8[] = {0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0};

/** enter size, 0 */
static void enter(struct code *code, uint32_t size)
{
    put_byte(code, OP_ENTER);
    bytes_add_word(&code->text, 2, size);
    put_byte(code, 0);
}

static void note_built(const struct maxine_routine *routine)
{
    routine->record->built_offset = code_table_offset(routine->builder, routine->record);
}

/** The adapter returns to the method's caller, so it takes the place of this frame. */
static void call_adapter(struct maxine_routine *routine)
{
    maxine_mark(routine, 0, NOTED_TAIL_CALL);
    call(routine->code, routine->adapter);
    maxine_mark(routine, 0, NOTED_NOTHING);
}

static void entries(struct maxine_routine *routine, struct label opt_entry)
{
    struct code *code = routine->code;
    if (!routine->has_adapter) {
        bytes_add(&code->text, nop8, sizeof nop8);
        code_place(code, opt_entry);
    } else if (routine->record->kind == MAXINE_BASELINE) {
        struct label end = code_new_label(code);
        jmp(code, end);
        bytes_add(&code->text, nop3, sizeof nop3);
        code_place(code, opt_entry);
        call_adapter(routine);
        code_place(code, end);
    } else {
        call_adapter(routine);
        bytes_add(&code->text, nop3, sizeof nop3);
        code_place(code, opt_entry);
    }
}

static void prologue(struct maxine_routine *routine)
{
    struct code *code = routine->code;
    if (routine->record->kind == MAXINE_BASELINE) {
        enter(code, routine->record->frame_size - WORD_SIZE);
        maxine_mark(routine, HOLDS_CALLER_FP, NOTED_NOTHING);
        op_constant(code, SUB, RBP, MAXINE_TEMPLATE_SIZE);
    } else {
        op_constant(code, SUB, RSP, routine->record->frame_size);
    }
    note_built(routine);
}

static void epilogue(struct maxine_routine *routine)
{
    struct code *code = routine->code;
    if (routine->record->kind == MAXINE_BASELINE) {
        op_constant(code, ADD, RBP, MAXINE_TEMPLATE_SIZE);
        leave(code);
        maxine_mark(routine, 0, NOTED_NOTHING);
    } else {
        op_constant(code, ADD, RSP, routine->record->frame_size);
    }
    ret_popping(code, routine->record->arguments_size);
}

static void adapter(struct maxine_routine *routine, const struct function *callee)
{
    struct code *code = routine->code;
    struct code_record *record = routine->record;
    bool to_opt = record->kind == MAXINE_BASELINE_TO_OPT;
    record->frame_size = to_opt ? BASELINE_TO_OPT_SIZE : record->arguments_size + WORD_SIZE;
    load(code, BODY, RSP, 0);
    if (to_opt) {
        enter(code, record->frame_size - MAXINE_ADAPTER_FP_DEPTH);
        note_built(routine);
        maxine_mark(routine, HOLDS_CALLER_FP, NOTED_NOTHING);
        go_through(code, GROUP5_CALL, BODY);
        leave(code);
        maxine_mark(routine, 0, NOTED_NOTHING);
    } else {
        op_constant(code, SUB, RSP, record->arguments_size);
        note_built(routine);
        maxine_store_arguments(routine, callee);
        go_through(code, GROUP5_CALL, BODY);
    }
    op_constant(code, ADD, RSP, WORD_SIZE);
    ret_popping(code, to_opt ? record->arguments_size : 0);
}

static void lower_sp(struct code *code, uint32_t size)
{
    op_constant(code, SUB, RSP, size);
}

static void store_constant(struct code *code, uint32_t offset, uint64_t value)
{
    mov_constant(code, VALUE, value);
    store(code, RSP, offset, VALUE);
}

static void link_anchor(struct code *code, uint64_t newest)
{
    mov_constant(code, THREAD_LOCAL, newest);
    load(code, VALUE, THREAD_LOCAL, 0);
    store(code, RSP, ANCHOR_PREVIOUS, VALUE);
    store(code, RSP, ANCHOR_SP, RSP);
    store(code, RSP, ANCHOR_FP, RBP);
    lea(code, VALUE, RSP, ANCHOR);
    store(code, THREAD_LOCAL, 0, VALUE);
}

static void unlink_anchor(struct code *code, uint64_t newest)
{
    mov_constant(code, THREAD_LOCAL, newest);
    load(code, VALUE, RSP, ANCHOR_PREVIOUS);
    store(code, THREAD_LOCAL, 0, VALUE);
}

static void clear_depth(struct code *code)
{
    op(code, XOR, DEPTH, DEPTH);
}

static void deepen(struct code *code, uint32_t limit, struct label innermost)
{
    op_constant(code, CMP, DEPTH, limit);
    jump_if(code, ABOVE_OR_EQUAL, innermost);
    op_constant(code, ADD, DEPTH, 1);
}

void maxine_emit_x86_64(struct runtime_builder *builder, uint32_t module)
{
    static const struct maxine_isa isa = {entries,     prologue,       epilogue,    adapter,
                                          lower_sp,    store_constant, link_anchor, unlink_anchor,
                                          clear_depth, deepen};
    (void)module;
    maxine_emit_methods(builder, &isa);
}
