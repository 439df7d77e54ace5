#include "harness/scenario/functions.h"

#include "harness/scenario/code.h"
#include "harness/scenario/keys.h"
#include "harness/scenario/layout.h"
#include "harness/scenario/methods.h"
#include "harness/scenario/win64.h"
#include "harness/scenario/word.h"
#include "support/alloc.h"

#include <ctype.h>
#include <string.h>

enum {
    FUNCTION_NAME_LIMIT = 255
};

static bool read_frame(struct reader *reader, const struct node *value, void *target)
{
    static const char *const words[] = {
        [SHAPE_FP] = "fp",           [SHAPE_SP] = "sp",
        [SHAPE_LEAF] = "leaf",       [SHAPE_ALLOCA] = "alloca",
        [SHAPE_REALIGN] = "realign", [SHAPE_SCALABLE] = "scalable",
        [SHAPE_WIN64] = "win64",     NULL,
    };
    return read_shape(reader, value, words, target);
}

static bool read_record(struct reader *reader, const struct node *value, void *target)
{
    static const char *const words[] = {[RECORD_BOTTOM] = "bottom", [RECORD_TOP] = "top", NULL};
    unsigned index = 0;
    bool ok = read_keyword(reader, value, words, &index);
    ((struct function *)target)->record = index;
    return ok;
}

static bool read_rules(struct reader *reader, const struct node *value, void *target)
{
    return read_hex(reader, value, &((struct function *)target)->rules);
}

static bool read_unwind_info(struct reader *reader, const struct node *value, void *target)
{
    static const struct key keys[] = {{.name = "bytes", .read = read_rules}, {0}};
    if (value->kind == NODE_MAPPING && value->count) {
        ((struct function *)target)->unwind_info = UNWIND_INFO_BYTES;
        return read_keys(reader, value, keys, target) &&
               (((struct function *)target)->rules.count || refuse_type(reader, value, "'bytes'"));
    }
    static const char *const words[] = {[UNWIND_INFO_FULL] = "full",
                                        [UNWIND_INFO_BODY] = "body",
                                        [UNWIND_INFO_NONE] = "none",
                                        NULL};
    unsigned index = 0;
    bool ok = read_keyword(reader, value, words, &index);
    ((struct function *)target)->unwind_info = index;
    return ok;
}

static bool read_size(struct reader *reader, const struct node *value, void *target)
{
    return read_number(reader, value, FRAME_SIZE_LIMIT, &((struct function *)target)->size);
}

static bool read_recurse(struct reader *reader, const struct node *value, void *target)
{
    return read_number(reader, value, RECURSE_LIMIT, &((struct function *)target)->recurse);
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

/** A list of one is that one. */
static const struct node *sole_item(const struct node *value)
{
    return value->kind == NODE_LIST && value->count == 1 ? value->items[0] : value;
}

static bool read_tail_call(struct reader *reader, const struct node *value, void *target)
{
    return read_name(reader, sole_item(value), &((struct function *)target)->tail_call);
}

static bool read_noreturn_call(struct reader *reader, const struct node *value, void *target)
{
    return read_name(reader, sole_item(value), &((struct function *)target)->noreturn_call);
}

static bool read_sign(struct reader *reader, const struct node *value, void *target)
{
    static const char *const words[] = {"true", "a", "b", "false", NULL};
    static const enum signing meanings[] = {SIGN_KEY_A, SIGN_KEY_A, SIGN_KEY_B, SIGN_NONE};
    unsigned index = 0;
    if (!read_keyword(reader, value, words, &index))
        return false;
    ((struct function *)target)->sign = meanings[index];
    return true;
}

static bool read_stack(struct reader *reader, const struct node *value, void *target)
{
    return read_name(reader, value, &((struct function *)target)->stack);
}

static bool read_asm(struct reader *reader, const struct node *value, void *target)
{
    return read_assembly(reader, value, &((struct function *)target)->assembly);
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

static bool read_module(struct reader *reader, const struct node *value, void *target)
{
    return read_name(reader, value, &((struct function *)target)->module);
}

static bool read_segment(struct reader *reader, const struct node *value, void *target)
{
    uint32_t number = 0;
    if (!read_number(reader, value, CODE_SEGMENT_LIMIT, &number))
        return false;
    ((struct function *)target)->segment = number - 1;
    return number > 0 || FAIL_AT(reader->error, value->place, "segments count from 1");
}

/** The keys before `asm` describe code that is to be synthesised. */
static const struct key function_keys[] = {
    {.name = "frame", .read = read_frame},
    {.name = "size", .read = read_size},
    {.name = "saves", .read = read_saves},
    {.name = "record", .read = read_record},
    {.name = "recurse", .read = read_recurse},
    {.name = "calls", .read = read_calls},
    {.name = "tail_call", .read = read_tail_call},
    {.name = "noreturn_call", .read = read_noreturn_call, .excludes = "tail_call"},
    {.name = "sign", .read = read_sign},
    {.name = "stack", .read = read_stack},
    {.name = "frame_register", .read = read_frame_register},
    {.name = "frame_offset", .read = read_frame_offset},
    {.name = "save_by", .read = read_save_by},
    {.name = "machine_frame", .read = read_machine_frame},
    {.name = "unwind_version", .read = read_unwind_version},
    {.name = "padding", .read = read_padding, .needs = "noreturn_call"},
    {.name = "method", .read = read_method},
    {.name = "bci", .read = read_bci},
    {.name = "line", .read = read_bci, .excludes = "bci"},
    {.name = "locals", .read = read_locals},
    {.name = "inlined", .read = read_inlined},
    {.name = "with", .read = read_with},
    {.name = "asm", .read = read_asm},
    {.name = "bytes", .read = read_bytes, .excludes = "asm"},
    {.name = "unwind_info", .read = read_unwind_info},
    {.name = "module", .read = read_module},
    {.name = "segment", .read = read_segment},
    {0},
};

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
        for (const struct key *key = function_keys; key->read != read_asm; key++)
            if (keyword_equal(mapping->items[i]->text, key->name))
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
    if (!node_is_null(value) && !read_keys(reader, value, function_keys, function))
        return false;
    return !is_hand_written(function) ||
           refuse_shape_keys(reader, value, function->assembly.count ? "asm" : "bytes");
}

bool read_functions(struct reader *reader, const struct node *node, struct program *program)
{
    if (!require_mapping(reader, node))
        return false;
    size_t count = node->count / 2;
    if (count == 0)
        return FAIL_AT(reader->error, node->place, "'functions' needs at least one function");
    if (count > FUNCTION_LIMIT)
        return FAIL_AT(reader->error, node->place, "%zu functions; the limit is %d", count,
                       FUNCTION_LIMIT);
    struct function *functions = arena_allocate(reader->arena, count, sizeof *functions);
    *program = (struct program){.functions = functions, .function_count = count};
    for (size_t i = 0; i < count; i++)
        if (!read_function(reader, node->items[2 * i], node->items[2 * i + 1], &functions[i]))
            return false;
    return true;
}
