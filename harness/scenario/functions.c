#include "harness/scenario/functions.h"

#include "emulated/synth/table_writer.h"
#include "harness/scenario/code.h"
#include "harness/scenario/keys.h"
#include "harness/scenario/layout.h"
#include "harness/scenario/methods.h"
#include "harness/scenario/scenario.h"
#include "harness/scenario/word.h"
#include "support/alloc.h"

#include <ctype.h>
#include <string.h>

enum {
    FUNCTION_NAME_LIMIT = 255
};

static const struct key rule_keys[] = {
    {"bytes", KEY_HEX, LIST_FIELD(struct function, rules.items, rules.count),
     "The call frame instructions of its FDE; in a PE module, a whole `UNWIND_INFO`; or its entry "
     "in the format that its module has in place of DWARF.",
     .form = FORM_BY_ARCH},
    {0},
};

/** The words that say how complete its table is, and then those of the formats. */
static const char *unwind_info_word(size_t index)
{
    return index < UNWIND_INFO_BYTES ? key_named(function_keys, "unwind_info")->words[index]
                                     : table_word(index - UNWIND_INFO_BYTES);
}

static const struct key unwind_info_words = {"unwind_info",
                                             KEY_WORD_SET,
                                             {.size = sizeof(uint64_t)},
                                             .form = FORM_LIST,
                                             .word_at = unwind_info_word};

static bool read_unwind_info(struct reader *reader, const struct node *value, void *target)
{
    struct function *function = target;
    if (value->kind == NODE_MAPPING && value->count) {
        function->unwind_info = UNWIND_INFO_BYTES;
        return read_keys(reader, value, rule_keys, function) &&
               (function->rules.count || refuse_type(reader, value, "'bytes'"));
    }
    uint64_t words = 0;
    if (!read_field(reader, value, &unwind_info_words, &words))
        return false;
    uint64_t extents = words & ((1U << UNWIND_INFO_BYTES) - 1);
    function->unwind_info = extents ? (enum unwind_info)__builtin_ctzll(extents) : UNWIND_INFO_FULL;
    function->tables = words >> UNWIND_INFO_BYTES;
    return (words && __builtin_popcountll(extents) <= 1) ||
           FAIL_AT(reader->error, value->place, "'unwind_info' takes one of full, body and none");
}

static void write_unwind_info(struct emitter *emitter, const char *key, const void *target)
{
    const struct function *function = target;
    if (function->unwind_info == UNWIND_INFO_BYTES) {
        emit_text(emitter, key);
        write_keys(emitter, STYLE_FLOW, rule_keys, function);
        return;
    }
    uint64_t words = function->tables << UNWIND_INFO_BYTES |
                     (function->unwind_info ? UINT64_C(1) << function->unwind_info : 0);
    write_field(emitter, &unwind_info_words, &words);
}

static bool read_saves(struct reader *reader, const struct node *value, void *target)
{
    struct function *function = target;
    char first = value->text[strspn(value->text, " +-")];
    if (isdigit((unsigned char)first))
        return read_number(reader, value, CALLEE_SAVED_LIMIT, &function->save_count);
    if (node_is_null(value))
        return refuse_type(reader, value, "a number or register names");

    struct list list;
    size_t count = 0;
    if (!read_list(reader, value, &list) ||
        !read_names(reader, list, &function->save_names, &count))
        return false;
    if (count > CALLEE_SAVED_LIMIT)
        return FAIL_AT(reader->error, value->place, "saves: %zu registers; the limit is %d", count,
                       CALLEE_SAVED_LIMIT);
    function->save_count = (uint32_t)count;
    return true;
}

static void write_saves(struct emitter *emitter, const char *key, const void *target)
{
    const struct function *function = target;
    if (function->save_names)
        write_names(emitter, key, function->save_names, function->save_count);
    else
        emit_number_entry(emitter, key, function->save_count);
}

static bool read_calls(struct reader *reader, const struct node *value, void *target)
{
    struct function *function = target;
    struct list list;
    if (node_is_null(value))
        return refuse_type(reader, value, "a name or a list of names");
    if (!read_list(reader, value, &list))
        return false;
    size_t step_count = 0;
    for (size_t i = 0; i < list.count; i++)
        step_count += list.items[i]->kind == NODE_MAPPING;
    struct name *calls = arena_allocate(reader->arena, list.count - step_count, sizeof *calls);
    struct module_step *steps = arena_allocate(reader->arena, step_count, sizeof *steps);
    function->calls = calls;
    function->module_steps = steps;
    bool ok = true;
    for (size_t i = 0; ok && i < list.count; i++) {
        if (list.items[i]->kind == NODE_MAPPING) {
            steps[function->module_step_count].calls_before = function->call_count;
            ok = read_module_step(reader, list.items[i], &steps[function->module_step_count++]);
        } else {
            ok = read_name(reader, list.items[i], &calls[function->call_count++]);
        }
    }
    return ok;
}

static void write_calls(struct emitter *emitter, const char *key, const void *target)
{
    const struct function *function = target;
    if (function->module_step_count == 0) {
        write_names(emitter, key, function->calls, function->call_count);
        return;
    }
    emit_text(emitter, key);
    emit_list(emitter, STYLE_FLOW);
    const struct module_step *step = function->module_steps;
    const struct module_step *end = step + function->module_step_count;
    for (size_t call = 0; call <= function->call_count; call++) {
        for (; step < end && step->calls_before == call; step++) {
            emit_mapping(emitter, STYLE_FLOW);
            emit_entry(emitter, step->is_load ? "load" : "unload", step->module.text);
            emit_mapping_end(emitter);
        }
        if (call < function->call_count)
            emit_text(emitter, function->calls[call].text);
    }
    emit_list_end(emitter);
}

static bool read_bytes(struct reader *reader, const struct node *value, void *target)
{
    struct variants *code = &((struct function *)target)->machine_code;
    if (!read_hex(reader, value, code))
        return false;
    for (size_t i = 0; i < code->count; i++)
        if (code->items[i].size == 0)
            return FAIL_AT(reader->error, code->items[i].place,
                           "a function needs at least one byte");
    return true;
}

const struct key *function_table(void)
{
    static const struct key hooks[] = {
        {"frame", .word_at = frame_word, .read = read_frame, .write = write_frame},
        {"method", .read = read_own_scope, .write = write_own_scope},
        {"bci", .read = read_own_scope},
        {"line", .read = read_own_scope},
        {"locals", .keys = local_keys, .read = read_own_scope},
        {"inlined", .keys = scope_keys, .read = read_inlined, .write = write_inlined},
        {"with", .read = read_with, .write = write_with},
        {"saves", .read = read_saves, .write = write_saves},
        {"calls", .keys = step_keys, .read = read_calls, .write = write_calls},
        {"bytes", .read = read_bytes},
        {"unwind_info", .keys = rule_keys, .word_at = unwind_info_word, .read = read_unwind_info,
         .write = write_unwind_info},
        {0},
    };
    static struct key table[KEY_LIMIT + 1];
    for (size_t i = 0; !table[i].name && function_keys[i].name; i++) {
        const struct key *own = key_named(hooks, function_keys[i].name);
        table[i] = function_keys[i];
        if (own) {
            table[i].keys = own->keys;
            table[i].word_at = own->word_at;
            table[i].read = own->read;
            table[i].write = own->write;
        }
    }
    return table;
}

static bool is_identifier(const char *text)
{
    for (const char *letter = text; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && *letter != '_')
            return false;
    return *text && !isdigit((unsigned char)*text);
}

/** Why `name` could not serve as both a symbol and a stop, or NULL. */
static const char *name_problem(const char *name)
{
    static const char *const stop_words[] = {"every", "calls", "fault"};
    for (size_t i = 0; i < COUNT_OF(stop_words); i++)
        if (keyword_equal(name, stop_words[i]))
            return "it is a keyword of 'stop'";
    if (keyword_equal(name, "null"))
        return "YAML reads it as no value";
    if (strcmp(name, START_NAME) == 0)
        return "truestack supplies it, to call the first function";
    if (strchr(name, ':'))
        return "a colon needs a space after it";
    if (!is_identifier(name))
        return "use letters, digits and '_', and do not begin with a digit";
    return strlen(name) > FUNCTION_NAME_LIMIT ? "the limit is 255 characters" : NULL;
}

static bool is_function_key(const char *name)
{
    for (const struct key *key = function_keys; key->name; key++)
        if (keyword_equal(name, key->name))
            return true;
    return false;
}

static bool refuse_shape_keys(struct reader *reader, const struct node *mapping, const char *given)
{
    for (size_t i = 0; i < mapping->count; i += 2)
        for (const struct key *key = function_keys; key->name; key++)
            if (key->role == ROLE_SYNTHESISED_ONLY &&
                keyword_equal(mapping->items[i]->text, key->name))
                return FAIL_AT(reader->error, mapping->items[i]->place,
                               "'%s' does not go with '%s', which is all of the function's code",
                               key->name, given);
    return true;
}

static bool read_function(struct reader *reader, const struct node *key, const struct node *value,
                          struct function *function)
{
    if (is_merge_key(key))
        return FAIL_AT(reader->error, key->place,
                       "functions cannot be merged in, because their order matters");
    if (is_function_key(key->text) && value->kind != NODE_MAPPING && !node_is_null(value))
        return FAIL_AT(reader->error, key->place,
                       "'%s' stands where a function's name should; indent it under its function",
                       key->text);
    const char *problem = name_problem(key->text);
    if (problem)
        return FAIL_AT(reader->error, key->place, "'%.80s' cannot name a function: %s", key->text,
                       problem);
    function->name = (struct name){arena_string(reader->arena, key->text), key->place};
    reader->key = function->name.text;
    if (!node_is_null(value) && !read_keys(reader, value, function_table(), function))
        return false;
    return !is_hand_written(function) ||
           refuse_shape_keys(reader, value, function->assembly.count ? "asm" : "bytes");
}

bool read_functions(struct reader *reader, const struct node *node, void *target)
{
    struct program *program = &((struct scenario *)target)->program;
    if (!require_mapping(reader, node))
        return false;
    size_t count = node->count / 2;
    if (count == 0)
        return FAIL_AT(reader->error, node->place, "'functions' needs at least one function");
    if (count > FUNCTION_LIMIT)
        return FAIL_AT(reader->error, node->place, "%zu functions; the limit is %d", count,
                       FUNCTION_LIMIT);
    struct function *functions = arena_allocate(reader->arena, count, sizeof *functions);
    program->functions = functions;
    program->function_count = count;
    for (size_t i = 0; i < count; i++)
        if (!read_function(reader, node->items[2 * i], node->items[2 * i + 1], &functions[i]))
            return false;
    return true;
}

static void write_function(struct emitter *emitter, const struct function *function)
{
    emit_text(emitter, function->name.text);
    emit_mapping(emitter, function->assembly.count ? STYLE_BLOCK : STYLE_FLOW);
    for (const struct key *key = function_table(); key->name; key++)
        if (key->role != ROLE_SYNTHESISED_ONLY || !is_hand_written(function))
            write_key(emitter, key, function);
    emit_mapping_end(emitter);
}

void write_functions(struct emitter *emitter, const char *key, const void *target)
{
    const struct program *program = &((const struct scenario *)target)->program;
    if (program->function_count == 0)
        return;
    emit_text(emitter, key);
    emit_mapping(emitter, STYLE_BLOCK);
    for (size_t i = 0; i < program->function_count; i++)
        write_function(emitter, &program->functions[i]);
    emit_mapping_end(emitter);
}
