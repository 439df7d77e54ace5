#include "harness/scenario/methods.h"

#include "harness/scenario/keys.h"
#include "harness/scenario/word.h"
#include "support/alloc.h"

#include <stdlib.h>
#include <string.h>

const char *frame_word(size_t index)
{
    if (index < SHAPE_COUNT)
        return shape_names[index];
    index -= SHAPE_COUNT;
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
        for (const struct runtime_shape *shape = (*runtime)->shapes; shape->name; shape++)
            if (index-- == 0)
                return shape->name;
    return NULL;
}

bool read_frame(struct reader *reader, const struct node *value, void *target)
{
    struct function *function = target;
    VECTOR(const char *) words = {0};
    for (size_t i = 0; i == 0 || words.items[i - 1]; i++)
        *VECTOR_ADD(&words) = frame_word(i);
    unsigned index = 0;
    bool ok = read_keyword(reader, value, words.items, &index);
    if (ok && index < SHAPE_COUNT)
        function->shape = index;
    else if (ok)
        function->managed = runtime_shape_by_name(words.items[index]);
    free((void *)words.items);
    return ok;
}

void write_frame(struct emitter *emitter, const char *key, const void *target)
{
    const struct function *function = target;
    if (function->managed)
        emit_entry(emitter, key, function->managed->name);
    else if (function->shape != SHAPE_FP)
        emit_entry(emitter, key, shape_names[function->shape]);
}

static bool read_value(struct reader *reader, const struct node *value, void *target)
{
    struct local *local = target;
    local->has_value = true;
    if (node_is_null(value) && local->type == LOCAL_REFERENCE)
        return true;
    if (value->kind != NODE_SCALAR || node_is_null(value))
        return refuse_type(reader, value, "a number");
    bool is_integer = local->type == LOCAL_INT || local->type == LOCAL_LONG;
    bool is_negative = is_integer && value->text[0] == '-';
    const char *problem = number_parse(value->text + is_negative, &local->value);
    if (problem)
        return FAIL_AT(reader->error, value->place, "value: '%.80s' %s%s", value->text, problem,
                       is_integer ? "" : "; give the value's bits");
    uint64_t mask = local_type_mask(local->type);
    if (local->value > (is_negative ? mask / 2 + 1 : mask))
        return FAIL_AT(reader->error, value->place, "value: '%.80s' does not fit the type %s",
                       value->text, local_type_names[local->type]);
    local->value = (is_negative ? -local->value : local->value) & mask;
    return true;
}

static void write_value(struct emitter *emitter, const char *key, const void *target)
{
    const struct local *local = target;
    if (local->has_value)
        emit_hex(emitter, key, local->value);
}

const struct key local_keys[] = {
    {"name", KEY_SHORT_NAME, FIELD(struct local, name), "The variable's name.",
     .most = METHOD_NAME_LIMIT},
    {"type", KEY_WORD, FIELD(struct local, type), "A `long` or a `double` takes two slots.",
     .words = local_type_names},
    {"value",
     KEY_TERM,
     {0},
     "An integer, the bits of a `float` or a `double`, or `null` for a `reference`.",
     .fallback = "One that no other local has",
     .words = WORDS("null"),
     .after = "type",
     .read = read_value,
     .write = write_value},
    {"live", KEY_WORD, FIELD(struct local, is_dead), "Something keeps its value.",
     .words = WORDS("true", "false")},
    {"in_scope", KEY_WORD, FIELD(struct local, is_out_of_scope),
     "The tables give it its name where the method runs.", .words = WORDS("true", "false")},
    {"register", KEY_WORD, FIELD(struct local, is_in_register), "It is kept in a register.",
     .words = WORDS("false", "true")},
    {0},
};

/** A name alone stands for a mapping with only the key `name`. */
static bool read_item(struct reader *reader, const struct node *item, const struct key *keys,
                      const char *name, void *target)
{
    return item->kind == NODE_MAPPING ? read_keys(reader, item, keys, target)
                                      : read_field(reader, item, key_named(keys, name), target);
}

static bool read_locals(struct reader *reader, const struct node *value, void *target)
{
    struct scope *scope = target;
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    if (list.count > LOCAL_LIMIT)
        return FAIL_AT(reader->error, value->place, "%zu locals; the limit is %d", list.count,
                       LOCAL_LIMIT);
    struct local *locals = arena_allocate(reader->arena, list.count, sizeof *locals);
    scope->locals = locals;
    scope->local_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        const struct node *item = list.items[i];
        if (item->is_plain && *item->text >= '0' && *item->text <= '9')
            return refuse_type(reader, item, "a list of names, or of {name, type, value}");
        if (!read_item(reader, item, local_keys, "name", &locals[i]))
            return false;
    }
    return true;
}

static bool read_scope_bci(struct reader *reader, const struct node *value, void *target)
{
    struct scope *scope = target;
    scope->has_bci = true;
    return read_number(reader, value, BCI_LIMIT, &scope->bci);
}

const struct key scope_keys[] = {
    {"method", KEY_SHORT_NAME, FIELD(struct scope, method), "The inlined method's name.",
     .most = METHOD_NAME_LIMIT},
    {"bci", KEY_NUMBER, {0}, "As in a function.", .most = BCI_LIMIT, .read = read_scope_bci},
    {"line",
     KEY_NUMBER,
     {0},
     "As in a function.",
     .most = BCI_LIMIT,
     .excludes = "bci",
     .read = read_scope_bci},
    {"locals",
     KEY_SHORT_NAME,
     {0},
     "As in a function.",
     .most = METHOD_NAME_LIMIT,
     .form = FORM_LIST,
     .item_limit = LOCAL_LIMIT,
     .keys = local_keys,
     .read = read_locals},
    {0},
};

static void write_scope(struct emitter *emitter, const struct scope *scope, bool is_managed)
{
    emit_entry(emitter, "method", scope->method);
    if (scope->has_bci)
        emit_decimal(emitter, is_managed ? "bci" : "line", scope->bci);
    if (scope->local_count)
        write_items(emitter, "locals", STYLE_FLOW, local_keys, scope->locals, scope->local_count,
                    sizeof *scope->locals);
}

/** The function's own scope, which the reader made and so may change. */
static struct scope *outermost(struct reader *reader, struct function *function)
{
    if (!function->scope_count) {
        function->scopes = arena_allocate(reader->arena, 1, sizeof *function->scopes);
        function->scope_count = 1;
    }
    return (struct scope *)function->scopes;
}

bool read_own_scope(struct reader *reader, const struct node *value, void *target)
{
    const struct key *key = key_named(scope_keys, reader->key);
    struct scope *scope = outermost(reader, target);
    return key->read ? key->read(reader, value, scope) : read_field(reader, value, key, scope);
}

void write_own_scope(struct emitter *emitter, const char *key, const void *target)
{
    const struct function *function = target;
    (void)key;
    if (function->scope_count)
        write_scope(emitter, function->scopes, function->managed);
}

bool read_inlined(struct reader *reader, const struct node *value, void *target)
{
    struct function *function = target;
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    if (list.count > INLINED_LIMIT)
        return FAIL_AT(reader->error, value->place, "%zu inlined methods; the limit is %d",
                       list.count, INLINED_LIMIT);
    struct scope *scopes = arena_allocate(reader->arena, 1 + list.count, sizeof *scopes);
    scopes[0] = *outermost(reader, function);
    function->scopes = scopes;
    function->scope_count = 1 + list.count;
    for (size_t i = 0; i < list.count; i++)
        if (!read_item(reader, list.items[i], scope_keys, "method", &scopes[1 + i]))
            return false;
    return true;
}

void write_inlined(struct emitter *emitter, const char *key, const void *target)
{
    const struct function *function = target;
    if (function->scope_count <= 1)
        return;
    emit_text(emitter, key);
    emit_list(emitter, STYLE_FLOW);
    for (size_t i = 1; i < function->scope_count; i++) {
        emit_mapping(emitter, STYLE_FLOW);
        write_scope(emitter, &function->scopes[i], function->managed);
        emit_mapping_end(emitter);
    }
    emit_list_end(emitter);
}

void runtime_table(const struct runtime *runtime, struct key *table)
{
    for (size_t i = 0; runtime->keys && runtime->keys[i].name; i++) {
        const struct runtime_key *own = &runtime->keys[i];
        size_t offset = offsetof(struct function, options) + i * sizeof(uint32_t);
        table[i] = (struct key){own->name,
                                own->words ? KEY_WORD : KEY_NUMBER,
                                {offset, sizeof(uint32_t), 0},
                                own->help,
                                .words = own->words,
                                .most = own->limit};
    }
}

bool read_with(struct reader *reader, const struct node *value, void *target)
{
    const struct runtime_shape *shape = ((struct function *)target)->managed;
    if (!shape || !shape->runtime->keys)
        return FAIL_AT(reader->error, value->place,
                       "'with' holds a runtime's own keys, and this frame has none");
    struct key keys[RUNTIME_KEY_LIMIT + 1] = {0};
    runtime_table(shape->runtime, keys);
    return read_keys(reader, value, keys, target);
}

void write_with(struct emitter *emitter, const char *key, const void *target)
{
    const struct function *function = target;
    static const uint32_t none[RUNTIME_KEY_LIMIT];
    if (!function->managed || memcmp(function->options, none, sizeof none) == 0)
        return;
    struct key keys[RUNTIME_KEY_LIMIT + 1] = {0};
    runtime_table(function->managed->runtime, keys);
    emit_text(emitter, key);
    write_keys(emitter, STYLE_FLOW, keys, function);
}
