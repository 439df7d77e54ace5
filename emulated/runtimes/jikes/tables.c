/*
 * Jikes RVM's side tables. The bytecode map and the inline encoding are in its own formats. The
 * records that lead to them stand for Java objects, and README.md gives their layout.
 */
#include "emulated/runtimes/jikes/jikes.h"
#include "emulated/synth/runtime_builder.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* CompiledMethod's kinds. */
    TYPE_TRAP = 0,
    TYPE_BASELINE = 1,
    TYPE_OPT = 3,
    TYPE_JNI = 4,

    /* A step of the bytecode map is one byte if its two deltas fit. */
    SHORT_BCI_LIMIT = 6,
    SHORT_CODE_LIMIT = 31,
    CODE_DELTA_BITS = 5,
    LONG_STEP = 255,

    INT_SIZE = 4,
    ENTRY_LENGTH = 2,
};

/** An address and a count. */
struct array {
    uint64_t address;
    uint64_t count;
};

struct method_record {
    struct array name;
    struct array locals;
};

struct compiled_record {
    uint64_t type;
    uint64_t is_bridge;
    uint64_t method;
    struct array code;
    struct array map;
    struct array encoding;
};

struct tables {
    struct runtime_builder *builder;
    struct bytes *out;
    VECTOR(struct method_record) methods;
    VECTOR(struct compiled_record) compiled;
};

static uint64_t here(const struct tables *tables)
{
    return code_address(tables->builder->code);
}

static uint64_t aligned_here(const struct tables *tables)
{
    code_align(tables->builder->code, WORD_SIZE);
    return here(tables);
}

static void put_word(const struct tables *tables, uint64_t word)
{
    bytes_add_word(tables->out, WORD_SIZE, word);
}

static void put_int(const struct tables *tables, int64_t value)
{
    bytes_add_word(tables->out, INT_SIZE, (uint64_t)value);
}

static void put_array(const struct tables *tables, struct array array)
{
    put_word(tables, array.address);
    put_word(tables, array.count);
}

static struct array put_string(const struct tables *tables, const char *text)
{
    struct array string = {here(tables), text ? strlen(text) : 0};
    if (text)
        bytes_add(tables->out, text, string.count);
    return string;
}

static struct array put_locals(const struct tables *tables, const struct scope *scope)
{
    struct array names[LOCAL_LIMIT];
    for (size_t i = 0; i < scope->local_count; i++)
        names[i] =
            put_string(tables, scope->locals[i].is_out_of_scope ? NULL : scope->locals[i].name);
    struct array locals = {aligned_here(tables), scope->local_count};
    for (size_t i = 0; i < scope->local_count; i++) {
        put_word(tables, scope->locals[i].slot);
        put_word(tables, (uint64_t)local_type_letter(scope->locals[i].type));
        put_word(tables, !scope->locals[i].is_dead);
        put_array(tables, names[i]);
    }
    return locals;
}

/** Returns its method id. */
static int64_t add_method(struct tables *tables, const struct scope *scope)
{
    struct method_record record = {.name = put_string(tables, scope->method)};
    record.locals = put_locals(tables, scope);
    *VECTOR_ADD(&tables->methods) = record;
    return (int64_t)tables->methods.count - 1;
}

static struct array put_bytecode_map(const struct tables *tables, const struct jikes_code *code)
{
    uint64_t start = here(tables);
    struct jikes_point last = {0, 0};
    for (size_t i = 0; i < code->point_count; last = code->points[i++]) {
        uint32_t bci = (uint32_t)(code->points[i].bci - last.bci);
        uint32_t offset = code->points[i].offset - last.offset;
        const uint8_t wide[] = {LONG_STEP, (uint8_t)(bci >> 8), (uint8_t)bci,
                                (uint8_t)(offset >> 8), (uint8_t)offset};
        if (bci <= SHORT_BCI_LIMIT && offset <= SHORT_CODE_LIMIT)
            bytes_add_word(tables->out, 1, bci << CODE_DELTA_BITS | offset);
        else
            bytes_add(tables->out, wide, sizeof wide);
    }
    return (struct array){start, here(tables) - start};
}

/**
 * Each scope is the last of a run of siblings, whose marker leads to the scope before it. Returns
 * the index of the innermost scope's entry.
 */
static int64_t put_inline_encoding(struct tables *tables, const struct function *function,
                                   struct compiled_record *record)
{
    uint32_t siblings = function->options[JIKES_SIBLINGS];
    int64_t id = (int64_t)tables->methods.count;
    for (size_t depth = 1; depth < function->scope_count; depth++) {
        for (uint32_t i = 0; i < siblings; i++)
            add_method(tables, &(struct scope){.method = arena_format(tables->builder->arena,
                                                                      "sibling_%zu_%u", depth, i)});
        add_method(tables, &function->scopes[depth]);
    }
    record->encoding.address = aligned_here(tables);
    put_int(tables, NO_BCI);
    put_int(tables, (int64_t)record->method);
    int64_t parent = 0;
    int64_t index = ENTRY_LENGTH;
    for (size_t depth = 1; depth < function->scope_count; depth++) {
        put_int(tables, parent - index++);
        for (uint32_t i = siblings + 1; i-- > 0; index += ENTRY_LENGTH) {
            put_int(tables, function->scopes[depth - 1].bci + i * INVOKE_SIZE);
            put_int(tables, id++);
        }
        parent = index - ENTRY_LENGTH;
    }
    record->encoding.count = (uint64_t)index;
    return parent;
}

static void put_machine_code_map(struct tables *tables, const struct function *function,
                                 const struct jikes_code *code, struct compiled_record *record)
{
    int64_t innermost = put_inline_encoding(tables, function, record);
    record->map = (struct array){here(tables), code->point_count};
    for (size_t i = 0; i < code->point_count; i++) {
        put_int(tables, code->points[i].offset);
        put_int(tables, code->points[i].bci);
        put_int(tables, innermost);
    }
}

static void add_compiled_method(struct tables *tables, const struct function *function,
                                const struct jikes_code *code)
{
    static const uint64_t types[JIKES_SHAPE_COUNT] = {
        [JIKES_BASELINE] = TYPE_BASELINE, [JIKES_BRIDGE] = TYPE_BASELINE, [JIKES_OPT] = TYPE_OPT,
        [JIKES_JNI] = TYPE_JNI,           [JIKES_TRAP] = TYPE_TRAP,
    };
    struct compiled_record record = {
        .type = types[jikes_shape_of(function)],
        .is_bridge = jikes_shape_of(function) == JIKES_BRIDGE,
        .method = (uint64_t)add_method(tables, function->scopes),
        .code = {code->start, code->end - code->start},
    };
    if (record.type == TYPE_BASELINE)
        record.map = put_bytecode_map(tables, code);
    if (record.type == TYPE_OPT)
        put_machine_code_map(tables, function, code, &record);
    *VECTOR_ADD(&tables->compiled) = record;
}

/** Until a stack has a frame of its own, the thread points to a header with the sentinel. */
static void put_thread(const struct tables *tables)
{
    struct runtime_builder *builder = tables->builder;
    uint64_t header = aligned_here(tables);
    put_word(tables, (uint64_t)JIKES_INVISIBLE_ID);
    uint64_t fp = here(tables);
    put_word(tables, (uint64_t)JIKES_SENTINEL_FP);
    put_word(tables, 0);
    builder_export(builder, "sentinelFrame", header);

    uint64_t thread = here(tables);
    bytes_pad_to(tables->out, tables->out->size + JIKES_THREAD_FP);
    put_word(tables, fp);
    builder_export(builder, "mainThread", thread);

    uint64_t environment = here(tables);
    put_word(tables, thread);
    put_word(tables, fp);
    put_word(tables, 0);
    builder_export(builder, "jniEnvironment", environment);
}

static void put_records(const struct tables *tables)
{
    uint64_t start = here(tables);
    for (size_t i = 0; i < tables->methods.count; i++) {
        put_array(tables, tables->methods.items[i].name);
        put_array(tables, tables->methods.items[i].locals);
    }
    builder_export(tables->builder, "methods", start);

    start = here(tables);
    for (size_t i = 0; i < tables->compiled.count; i++) {
        const struct compiled_record *record = &tables->compiled.items[i];
        put_word(tables, record->type);
        put_word(tables, record->is_bridge);
        put_word(tables, record->method);
        put_array(tables, record->code);
        put_array(tables, record->map);
        put_array(tables, record->encoding);
    }
    builder_export(tables->builder, "compiledMethods", start);
}

void jikes_emit_tables(struct runtime_builder *builder, uint32_t module)
{
    (void)module;
    const struct jikes_state *state = builder->state;
    struct tables tables = {.builder = builder, .out = &builder->code->text};
    uint64_t start = here(&tables);
    *VECTOR_ADD(&tables.compiled) = (struct compiled_record){0}; // No method has the id 0.
    for (size_t i = 0; i < builder->plan->program->function_count; i++)
        if (state->functions[i].id > 0)
            add_compiled_method(&tables, builder_function(builder, i), &state->functions[i]);
    builder_export(builder, "maps", start);
    put_thread(&tables);
    put_records(&tables);
    free(tables.methods.items);
    free(tables.compiled.items);
}
