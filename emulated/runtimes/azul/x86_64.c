/* The bodies of Azul's methods: their bytecodes and their calls. */
#include "emulated/runtimes/azul/frames.h"

struct method {
    struct azul_routine routine;
    struct label register_stub;
};

static bool is_compiled(const struct code_record *record)
{
    return record->kind == AZUL_C1 || record->kind == AZUL_C2;
}

static void clear_anchor(const struct azul_routine *routine)
{
    azul_load_thread(routine);
    op(routine->code, XOR, VALUE, VALUE);
    store(routine->code, THREAD, AZUL_THREAD_ANCHOR_SP, VALUE);
}

static void call_native(const struct azul_routine *routine, size_t callee, size_t call_number)
{
    struct code *code = routine->code;
    size_t position = routine->record->position;
    azul_load_thread(routine);
    mov_constant(code, VALUE,
                 builder_get(routine->builder, "return %zu %zu", position, call_number));
    store(code, THREAD, AZUL_THREAD_ANCHOR_PC, VALUE);
    store(code, THREAD, AZUL_THREAD_ANCHOR_SP, RSP);
    code->arch->frames->call(code, (struct label){callee});
    builder_place(routine->builder, "return %zu %zu", position, call_number);
    clear_anchor(routine);
}

static void call_java(const struct method *method, size_t callee, int32_t bci)
{
    const struct azul_routine *routine = &method->routine;
    struct runtime_builder *builder = routine->builder;
    struct code *code = routine->code;
    const struct function *function = builder_function(builder, callee);
    if (function->recurse && callee != routine->record->position)
        op(code, XOR, DEPTH, DEPTH);
    if (function->managed->kind == KIND_INTERPRETED)
        mov_constant(code, METHOD, code_table_method(builder, callee));
    if (routine->uses_registers)
        mov_constant(code, VALUE, builder_entry(builder, callee));
    if (!is_compiled(routine->record)) {
        call(code, (struct label){callee});
        return;
    }
    uint32_t start = code_table_offset(builder, routine->record);
    azul_mark(routine, bci, false);
    call(code, routine->uses_registers ? method->register_stub : (struct label){callee});
    code_table_add_point(builder, routine->record, start, bci);
    azul_mark(routine, bci, true);
}

/** An interpreted frame keeps its bytecode index to the end, so each way out needs its own. */
static void call_self(const struct method *method, int32_t bci)
{
    const struct azul_routine *routine = &method->routine;
    struct code *code = routine->code;
    struct label innermost = code_new_label(code);
    op_constant(code, CMP, DEPTH, routine->record->function->recurse);
    jump_if(code, ABOVE_OR_EQUAL, innermost);
    op_constant(code, ADD, DEPTH, 1);
    call_java(method, routine->record->position, bci);
    azul_epilogue(routine);
    code_place(code, innermost);
    azul_mark(routine, bci, is_compiled(routine->record));
}

static void begin_bytecode(const struct azul_routine *routine, size_t call_number, int32_t bci)
{
    bool is_interpreted = routine->record->kind == AZUL_INTERPRETED;
    if (is_interpreted && call_number > 0)
        azul_store_bci(routine->code, bci);
    if (is_interpreted || is_compiled(routine->record))
        azul_mark(routine, bci, !is_interpreted);
}

static void body(const struct method *method)
{
    const struct azul_routine *routine = &method->routine;
    const struct code_record *record = routine->record;
    size_t first = record->function->recurse > 0;
    size_t count = first + record->function->call_count;
    for (size_t i = 0; i < count || i == 0; i++) {
        int32_t bci = scopes_call_bci(record->function, i);
        begin_bytecode(routine, i, bci);
        if (count == 0)
            op(routine->code, XOR, VALUE, VALUE); // So that it has an instruction.
        else if (i < first)
            call_self(method, bci);
        else if (record->kind == AZUL_NATIVE)
            call_native(routine, builder_callee(routine->builder, record->position, i), i);
        else
            call_java(method, builder_callee(routine->builder, record->position, i - first), bci);
    }
}

static void emit_method(struct runtime_builder *builder, size_t position,
                        struct label register_stub)
{
    uint32_t kind = (uint32_t)(builder_function(builder, position)->managed - runtime_azul.shapes);
    struct method method = {
        {builder, builder->code, .record = code_table_begin_function(builder, position, kind)},
        register_stub,
    };
    azul_prologue(&method.routine);
    if (kind == AZUL_ENTRY)
        clear_anchor(&method.routine);
    builder_begin_body(builder);
    body(&method);
    builder_end_body(builder);
    azul_epilogue(&method.routine);
    code_table_end(builder, method.routine.record);
}

/** It calls the address in VALUE. */
static void emit_register_stub(struct runtime_builder *builder, struct label label)
{
    struct azul_routine routine = {
        builder, builder->code,
        .record = code_table_begin_glue(builder, "register_stub", AZUL_REGISTER_STUB)};
    code_place(routine.code, label);
    azul_prologue(&routine);
    go_through(routine.code, GROUP5_CALL, VALUE);
    azul_epilogue(&routine);
    code_table_end(builder, routine.record);
}

void azul_emit_x86_64(struct runtime_builder *builder, uint32_t module)
{
    (void)module;
    struct label register_stub = code_new_label(builder->code);
    for (size_t i = 0; i < builder->plan->program->function_count; i++)
        if (builder_function(builder, i)->managed)
            emit_method(builder, i, register_stub);
    emit_register_stub(builder, register_stub);
}
