#include "harness/scenario/layout.h"

#include "harness/scenario/keys.h"
#include "harness/scenario/win64.h"
#include "harness/scenario/word.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum {
    /** Linux maps nothing lower, so that a null pointer faults. */
    LOWEST_ADDRESS = 0x10000,
    SMALLEST_PAGE = 0x1000,
    LAYOUT_NAME_LIMIT = 64,
};

static bool read_address(struct reader *reader, const struct node *node, uint64_t *address)
{
    if (node->kind != NODE_SCALAR || node_is_null(node))
        return refuse_type(reader, node, "an address");
    const char *problem =
        number_parse(trimmed_copy(reader->arena, node->text, strlen(node->text)), address);
    if (problem)
        return FAIL_AT(reader->error, node->place, "%s: '%.80s' %s", reader->key, node->text,
                       problem);
    if (*address < LOWEST_ADDRESS || *address >= MODULE_ADDRESS_LIMIT || *address % SMALLEST_PAGE)
        return FAIL_AT(reader->error, node->place,
                       "'%s' must be a multiple of 0x%x, at least 0x%x and below 0x%" PRIx64,
                       reader->key, SMALLEST_PAGE, LOWEST_ADDRESS, MODULE_ADDRESS_LIMIT);
    return true;
}

static bool read_base(struct reader *reader, const struct node *value, void *target)
{
    return read_address(reader, value, &((struct module_description *)target)->base);
}

static bool read_bias(struct reader *reader, const struct node *value, void *target)
{
    return read_address(reader, value, &((struct module_description *)target)->bias);
}

static bool read_at(struct reader *reader, const struct node *value, void *target)
{
    return read_name(reader, value, &((struct module_description *)target)->at);
}

static bool read_loaded(struct reader *reader, const struct node *value, void *target)
{
    return read_either(reader, value, "true", "false",
                       &((struct module_description *)target)->starts_unloaded);
}

static bool read_anonymous(struct reader *reader, const struct node *value, void *target)
{
    return read_either(reader, value, "false", "true",
                       &((struct module_description *)target)->is_anonymous);
}

static const struct key module_keys[] = {
    {.name = "base", .read = read_base, .excludes = "at"},
    {.name = "bias", .read = read_bias, .excludes = "at"},
    {.name = "at", .read = read_at},
    {.name = "loaded", .read = read_loaded},
    {.name = "anonymous", .read = read_anonymous},
    {.name = "format", .read = read_module_format},
    {.name = "registered", .read = read_registered},
    {0},
};

static bool read_stack_size(struct reader *reader, const struct node *value, void *target)
{
    uint32_t *size = &((struct stack_description *)target)->size;
    return read_number(reader, value, NAMED_STACK_SIZE_LIMIT, size) &&
           (*size > 0 || FAIL_AT(reader->error, value->place, "a stack cannot be empty"));
}

static bool read_stack_side(struct reader *reader, const struct node *value, void *target)
{
    return read_either(reader, value, "below", "above",
                       &((struct stack_description *)target)->is_above);
}

static const struct key stack_keys[] = {
    {.name = "size", .read = read_stack_size},
    {.name = "place", .read = read_stack_side},
    {0},
};

static bool check_count(struct reader *reader, const struct node *node, size_t limit)
{
    return require_mapping(reader, node) &&
           (node->count / 2 <= limit ||
            FAIL_AT(reader->error, node->place, "%zu %s; the limit is %zu", node->count / 2,
                    reader->key, limit));
}

/** `punctuation` is what may follow the first letter, besides letters and digits. */
static bool read_entry_name(struct reader *reader, const struct node *key, const char *punctuation,
                            struct name *name)
{
    const char *text = key->text;
    bool is_sound =
        (isalpha((unsigned char)*text) || *text == '_') && strlen(text) <= LAYOUT_NAME_LIMIT;
    for (const char *letter = text; *letter; letter++)
        is_sound &= isalnum((unsigned char)*letter) || strchr(punctuation, *letter);
    if (!is_sound)
        return FAIL_AT(reader->error, key->place,
                       "'%.80s' cannot be a name here: begin with a letter, and use at most %d "
                       "letters, digits and '%s'",
                       text, LAYOUT_NAME_LIMIT, punctuation);
    return read_name(reader, key, name);
}

static bool read_entry(struct reader *reader, const struct node *value, const struct name *name,
                       const struct key *keys, void *target)
{
    reader->key = name->text;
    return node_is_null(value) || read_keys(reader, value, keys, target);
}

bool read_modules(struct reader *reader, const struct node *node, struct program *program)
{
    if (!check_count(reader, node, MODULE_LIMIT - 1))
        return false;
    struct module_description *modules =
        arena_allocate(reader->arena, node->count / 2 + 1, sizeof *modules);
    program->modules = modules;
    program->module_count = 1;
    for (size_t i = 0; i < node->count; i += 2) {
        bool is_main = strcmp(node->items[i]->text, MAIN_MODULE_NAME) == 0 && !modules->name.text;
        struct module_description *module = &modules[is_main ? 0 : program->module_count++];
        if (!read_entry_name(reader, node->items[i], "_.-", &module->name) ||
            !read_entry(reader, node->items[i + 1], &module->name, module_keys, module))
            return false;
    }
    if (!modules->name.text)
        modules->name = (struct name){MAIN_MODULE_NAME, node->place};
    return true;
}

bool read_stacks(struct reader *reader, const struct node *node, struct program *program)
{
    if (!check_count(reader, node, NAMED_STACK_LIMIT))
        return false;
    struct stack_description *stacks =
        arena_allocate(reader->arena, node->count / 2, sizeof *stacks);
    program->stacks = stacks;
    program->stack_count = node->count / 2;
    for (size_t i = 0; i < program->stack_count; i++)
        if (!read_entry_name(reader, node->items[2 * i], "_", &stacks[i].name) ||
            !read_entry(reader, node->items[2 * i + 1], &stacks[i].name, stack_keys, &stacks[i]))
            return false;
    return true;
}

static bool read_unload(struct reader *reader, const struct node *value, void *target)
{
    return read_name(reader, value, &((struct module_step *)target)->module);
}

static bool read_load(struct reader *reader, const struct node *value, void *target)
{
    struct module_step *step = target;
    step->is_load = true;
    return read_name(reader, value, &step->module);
}

bool read_module_step(struct reader *reader, const struct node *node, struct module_step *step)
{
    static const struct key keys[] = {
        {.name = "load", .read = read_load},
        {.name = "unload", .read = read_unload, .excludes = "load"},
        {0},
    };
    return read_keys(reader, node, keys, step) &&
           (step->module.text ||
            FAIL_AT(reader->error, node->place, "a step needs 'load' or 'unload'"));
}
