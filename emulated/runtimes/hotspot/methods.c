/* Metaspace: each method with its ConstMethod, and a constant pool and a class of its own. */
#include "emulated/runtimes/hotspot/emitter.h"
#include "support/random.h"

#include <string.h>

enum {
    SHORT_SIZE = 2,
    ACC_PUBLIC = 0x1,
    ACC_STATIC = 0x8,
    ACC_NATIVE = 0x100,

    /* The constant pool. Then each local has its name and its descriptor. */
    POOL_NAME = 1,
    POOL_SIGNATURE = 2,
    POOL_FIRST_LOCAL = 3,
};

static uint64_t put_symbol(struct code *code, const char *text, size_t length)
{
    hotspot_align(code, WORD_SIZE);
    uint64_t symbol = hotspot_reserve(code, SYMBOL_BODY);
    hotspot_set(code, symbol + SYMBOL_LENGTH, SHORT_SIZE, length);
    bytes_add(&code->text, text, length);
    return symbol;
}

static uint64_t put_text(struct code *code, const char *text)
{
    return put_symbol(code, text, strlen(text));
}

/** A jmethodID points to a word that points to the Method. Their array begins with its length. */
static uint64_t put_method_ids(struct code *code, uint64_t method)
{
    uint64_t id = hotspot_align(code, WORD_SIZE);
    bytes_add_word(&code->text, WORD_SIZE, method);
    bytes_add_word(&code->text, WORD_SIZE, 1);
    bytes_add_word(&code->text, WORD_SIZE, id);
    return id + WORD_SIZE;
}

static uint64_t put_klass(struct code *code, char *name, size_t length, uint64_t method)
{
    for (size_t i = 0; i < length; i++)
        if (name[i] == '.')
            name[i] = '/';
    uint64_t symbol = put_symbol(code, name, length);
    uint64_t ids = put_method_ids(code, method);
    uint64_t klass = hotspot_reserve(code, KLASS_METHOD_IDS + WORD_SIZE);
    hotspot_set(code, klass + KLASS_METHOD_IDS, WORD_SIZE, ids);
    hotspot_set(code, klass + KLASS_NAME, WORD_SIZE, symbol);
    return klass;
}

static uint64_t put_pool(struct runtime_builder *builder, const struct scope *scope,
                         uint64_t method)
{
    static const char *const descriptors[LOCAL_TYPE_COUNT] = {"I", "J", "F", "D",
                                                              "Ljava/lang/Object;"};
    struct code *code = builder->code;
    char *name = arena_string(builder->arena, hotspot_method_name(scope, builder->arena));
    const char *dot = strrchr(name, '.');
    uint64_t entries[POOL_FIRST_LOCAL + 2 * LOCAL_LIMIT] = {0};
    size_t count = POOL_FIRST_LOCAL;
    entries[POOL_NAME] = put_text(code, dot + 1);
    entries[POOL_SIGNATURE] = put_text(code, HOTSPOT_SIGNATURE);
    for (size_t i = 0; i < scope->local_count; i++) {
        entries[count++] = put_text(code, scope->locals[i].name ? scope->locals[i].name : "");
        entries[count++] = put_text(code, descriptors[scope->locals[i].type]);
    }
    uint64_t klass = put_klass(code, name, (size_t)(dot - name), method);

    uint64_t cache = hotspot_reserve(code, CACHE_SIZE);
    uint64_t pool = hotspot_reserve(code, POOL_SIZE);
    for (size_t i = 0; i < count; i++)
        bytes_add_word(&code->text, WORD_SIZE, entries[i]);
    hotspot_set(code, cache + CACHE_POOL, WORD_SIZE, pool);
    hotspot_set(code, pool + POOL_CACHE, WORD_SIZE, cache);
    hotspot_set(code, pool + POOL_HOLDER, WORD_SIZE, klass);
    hotspot_set(code, pool + POOL_LENGTH, INT_SIZE, count);
    return pool;
}

/** Its calls and its return, among nops. Returns their size. */
static uint32_t put_bytecodes(struct code *code, const struct function *function, size_t index)
{
    uint32_t last = (uint32_t)hotspot_return_bci(function, index);
    uint64_t start = hotspot_reserve(code, last + 1);
    size_t call = 0;
    for (uint32_t bci = function->scopes[index].bci; bci < last; bci += INVOKE_SIZE)
        hotspot_set(code, start + bci, 1, (uint8_t)hotspot_call_bytecode(function, call++));
    hotspot_set(code, start + last, 1, BYTECODE_RETURN);
    return last + 1;
}

static size_t count_variables(const struct scope *scope)
{
    size_t count = 0;
    for (size_t i = 0; i < scope->local_count; i++)
        count += scope->locals[i].name != NULL;
    return count;
}

/** Those out of scope begin after the last bytecode, or end just before the first that is seen. */
static void put_variables(struct code *code, const struct scope *scope, uint32_t first_seen,
                          uint32_t code_size)
{
    for (size_t i = 0; i < scope->local_count; i++) {
        const struct local *local = &scope->locals[i];
        if (!local->name)
            continue;
        uint32_t start = first_seen;
        uint32_t end = code_size;
        if (local->is_dead || local->is_out_of_scope) {
            start = i % 2 ? 0 : code_size;
            end = i % 2 ? first_seen : code_size;
        }
        uint64_t entry = hotspot_reserve(code, VARIABLE_SIZE);
        hotspot_set(code, entry + VARIABLE_START, SHORT_SIZE, start);
        hotspot_set(code, entry + VARIABLE_LENGTH, SHORT_SIZE, end - start);
        hotspot_set(code, entry + VARIABLE_NAME, SHORT_SIZE, POOL_FIRST_LOCAL + 2 * i);
        hotspot_set(code, entry + VARIABLE_DESCRIPTOR, SHORT_SIZE, POOL_FIRST_LOCAL + 2 * i + 1);
        hotspot_set(code, entry + VARIABLE_SLOT, SHORT_SIZE, local->slot);
    }
    bytes_add_word(&code->text, SHORT_SIZE, count_variables(scope));
}

/** Which of the tables that no walker needs a method has. Its name decides, as its class file
 * would. */
static uint32_t choose_tables(const struct scope *scope)
{
    uint64_t hash = 0;
    for (const char *letter = scope->method; *letter; letter++)
        hash = mix_bits(hash + (uint8_t)*letter);
    return hash & (HAS_LINE_NUMBERS | HAS_CHECKED_EXCEPTIONS | HAS_EXCEPTION_TABLE |
                   HAS_GENERIC_SIGNATURE | HAS_PARAMETERS | HAS_ANNOTATIONS);
}

/**
 * What follows the bytecodes. But for the line numbers it ends where the ConstMethod does, and each
 * table ends in its length. Returns the flags that say so.
 */
static uint32_t put_tables(struct code *code, const struct scope *scope, uint32_t first_seen,
                           uint32_t code_size)
{
    static const struct {
        uint32_t flag;
        size_t entry_size;
        size_t count;
    } others[] = {
        {HAS_EXCEPTION_TABLE, EXCEPTION_ENTRY_SIZE, 2},
        {HAS_CHECKED_EXCEPTIONS, CHECKED_EXCEPTION_SIZE, 3},
        {HAS_PARAMETERS, PARAMETER_SIZE, 1},
        // It is only an index into the pool.
        {HAS_GENERIC_SIGNATURE, 0, POOL_SIGNATURE},
    };
    size_t count = count_variables(scope);
    uint32_t flags = (code_size ? choose_tables(scope) : 0) | (count ? HAS_VARIABLE_TABLE : 0U);
    if (flags & HAS_LINE_NUMBERS)
        hotspot_reserve(code, 1);
    uint64_t end = code_address(code) + (count ? count * VARIABLE_SIZE + SHORT_SIZE : 0);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        end += flags & others[i].flag ? others[i].count * others[i].entry_size + SHORT_SIZE : 0;
    hotspot_reserve(code, round_up(end, WORD_SIZE) - end);

    if (count)
        put_variables(code, scope, first_seen, code_size);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (flags & others[i].flag) {
            hotspot_reserve(code, others[i].count * others[i].entry_size);
            bytes_add_word(&code->text, SHORT_SIZE, others[i].count);
        }
    }
    hotspot_reserve(code, (size_t)__builtin_popcount(flags & HAS_ANNOTATIONS) * WORD_SIZE);
    return flags;
}

static bool has_bytecodes(const struct function *function)
{
    return function->managed->takes & TAKES_BCI;
}

static uint64_t put_const_method(struct runtime_builder *builder, const struct function *function,
                                 size_t index, uint64_t method)
{
    struct code *code = builder->code;
    const struct scope *scope = &function->scopes[index];
    uint64_t pool = put_pool(builder, scope, method);
    uint64_t part = hotspot_reserve(code, CONST_METHOD_SIZE);
    uint32_t code_size = has_bytecodes(function) ? put_bytecodes(code, function, index) : 0;
    uint32_t first_seen = function->managed->kind == KIND_COMPILED ? scope->bci : 0;
    hotspot_set(code, part + CONST_METHOD_FLAGS, SHORT_SIZE,
                put_tables(code, scope, first_seen, code_size));
    hotspot_set(code, part + CONST_METHOD_POOL, WORD_SIZE, pool);
    hotspot_set(code, part + CONST_METHOD_WORDS, INT_SIZE, (code_address(code) - part) / WORD_SIZE);
    hotspot_set(code, part + CONST_METHOD_CODE_SIZE, SHORT_SIZE, code_size);
    hotspot_set(code, part + CONST_METHOD_NAME, SHORT_SIZE, POOL_NAME);
    hotspot_set(code, part + CONST_METHOD_SIGNATURE, SHORT_SIZE, POOL_SIGNATURE);
    hotspot_set(code, part + CONST_METHOD_MAX_STACK, SHORT_SIZE, hotspot_max_stack(function));
    hotspot_set(code, part + CONST_METHOD_MAX_LOCALS, SHORT_SIZE, scope->slot_count);
    return part;
}

/** A caller of the other convention comes by way of an adapter. */
static void set_entries(struct runtime_builder *builder, uint64_t method, size_t position)
{
    struct code *code = builder->code;
    uint64_t entry = builder_entry(builder, position);
    bool is_interpreted = hotspot_takes_adapter(builder_function(builder, position));
    hotspot_set(code, method + METHOD_INTERPRETER_ENTRY, WORD_SIZE, is_interpreted ? entry : 0);
    hotspot_set(code, method + METHOD_FROM_INTERPRETED, WORD_SIZE,
                is_interpreted ? entry : builder_get(builder, "i2c"));
    hotspot_set(code, method + METHOD_FROM_COMPILED, WORD_SIZE,
                is_interpreted ? builder_get(builder, "c2i") : entry);
    hotspot_set(code, method + METHOD_CODE, WORD_SIZE,
                builder_get(builder, "nmethod %zu", position));
}

static void put_method(struct runtime_builder *builder, size_t position, size_t index)
{
    struct code *code = builder->code;
    const struct function *function = builder_function(builder, position);
    uint64_t part =
        put_const_method(builder, function, index, hotspot_method(builder, position, index));
    builder_place(builder, "method %zu %zu", position, index);
    uint64_t method = hotspot_reserve(code, METHOD_SIZE);
    hotspot_set(code, method + METHOD_CONSTANT_PART, WORD_SIZE, part);
    hotspot_set(code, method + METHOD_ACCESS_FLAGS, INT_SIZE,
                ACC_PUBLIC | ACC_STATIC | (has_bytecodes(function) ? 0U : ACC_NATIVE));
    if (index == 0)
        set_entries(builder, method, position);
}

void hotspot_emit_methods(struct runtime_builder *builder)
{
    const struct program *program = builder->plan->program;
    uint64_t start = hotspot_align(builder->code, WORD_SIZE);
    for (size_t i = 0; i < program->function_count; i++) {
        const struct function *function = &program->functions[i];
        if (!function->managed || function->managed->is_called_natively)
            continue;
        for (size_t index = 0; index < function->scope_count; index++)
            put_method(builder, i, index);
    }
    builder_export(builder, "metaspace", start);
}
