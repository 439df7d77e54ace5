#include "harness/scenario/layout.h"

#include "emulated/synth/dialect.h"
#include "emulated/synth/table_writer.h"
#include "harness/scenario/keys.h"
#include "harness/scenario/scenario.h"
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

#define MODULE(member) FIELD(struct module_description, member)
#define A_PAGE                                                                                     \
    .least = LOWEST_ADDRESS, .most = MODULE_ADDRESS_LIMIT - SMALLEST_PAGE, .step = SMALLEST_PAGE

const struct key module_keys[] = {
    {"base", KEY_ADDRESS, MODULE(base),
     "The address of the first segment in its file, as in a prelinked library.",
     .fallback = "0, or 0x400000 for `ET_EXEC`", A_PAGE, .excludes = "at", .read = read_base},
    {"bias", KEY_ADDRESS, MODULE(bias), "What loading adds to the file's addresses.",
     .fallback = "From 0x6800000000, 256 MiB apart", A_PAGE, .excludes = "at", .read = read_bias},
    {"loaded", KEY_WORD, MODULE(starts_unloaded), "If not, it is absent until a `load` step.",
     .words = WORDS("true", "false")},
    {"at", KEY_NAME, MODULE(at),
     .help = "A library listed earlier, whose `base` and `bias` it takes."},
    {"anonymous", KEY_WORD, MODULE(is_anonymous),
     "It is generated code: it has no tables, and unwinders are not told of it. Stops and reports "
     "still use its names.",
     .words = WORDS("false", "true")},
    {"format", KEY_WORD, MODULE(format), "Its file format.",
     .fallback = "`pe` if a function needs that", .words = WORDS("elf", "pe"),
     .values = (const unsigned[]){MODULE_ELF, MODULE_PE}},
    {"registered", KEY_WORD, MODULE(is_registered),
     "Anonymous code has a Windows function table, as from `RtlAddFunctionTable`. With `format: "
     "elf` it has DWARF, in gdb's JIT list.",
     .words = WORDS("false", "true")},
    {"dialect", KEY_WORD_SET, MODULE(dialect),
     "How its DWARF rules are encoded: the words of a function's `dialect`, and three for the "
     "index.",
     .form = FORM_LIST, .word_at = dialect_word},
    {"unwind_info", KEY_WORD_SET, MODULE(tables),
     "The formats of its tables, and their encodings. A word brings its format, and is a tag.",
     .fallback = "`dwarf`, and what the unwinder reads", .form = FORM_LIST, .word_at = table_word},
    {0},
};

const struct key stack_keys[] = {
    {"size", KEY_NUMBER, FIELD(struct stack_description, size), "Bytes, rounded up to pages.",
     .fallback = "256 KiB", .least = 1, .most = NAMED_STACK_SIZE_LIMIT,
     .refusal = "a stack cannot be empty"},
    {"place", KEY_WORD, FIELD(struct stack_description, is_above), "Its side of the first stack.",
     .words = WORDS("below", "above")},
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

bool read_modules(struct reader *reader, const struct node *node, void *target)
{
    struct program *program = &((struct scenario *)target)->program;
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

void write_modules(struct emitter *emitter, const char *key, const void *target)
{
    const struct program *program = &((const struct scenario *)target)->program;
    if (program->module_count == 0 || program->function_count == 0)
        return;
    bool main_has_keys = false;
    for (const struct key *own = module_keys; own->name; own++)
        main_has_keys |= key_is_given(own, program->modules);
    size_t first = main_has_keys ? 0 : 1;
    if (first == program->module_count)
        return;
    emit_text(emitter, key);
    emit_mapping(emitter, program->module_count - first > 2 ? STYLE_BLOCK : STYLE_FLOW);
    for (size_t i = first; i < program->module_count; i++) {
        emit_text(emitter, program->modules[i].name.text);
        write_keys(emitter, STYLE_FLOW, module_keys, &program->modules[i]);
    }
    emit_mapping_end(emitter);
}

bool read_stacks(struct reader *reader, const struct node *node, void *target)
{
    struct program *program = &((struct scenario *)target)->program;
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

void write_stacks(struct emitter *emitter, const char *key, const void *target)
{
    const struct program *program = &((const struct scenario *)target)->program;
    if (program->stack_count == 0 || program->function_count == 0)
        return;
    emit_text(emitter, key);
    emit_mapping(emitter, program->stack_count > 2 ? STYLE_BLOCK : STYLE_FLOW);
    for (size_t i = 0; i < program->stack_count; i++) {
        emit_text(emitter, program->stacks[i].name.text);
        write_keys(emitter, STYLE_FLOW, stack_keys, &program->stacks[i]);
    }
    emit_mapping_end(emitter);
}

static bool read_load(struct reader *reader, const struct node *value, void *target)
{
    struct module_step *step = target;
    step->is_load = true;
    return read_name(reader, value, &step->module);
}

const struct key step_keys[] = {
    {"load", KEY_NAME, {0}, "A module to load.", .read = read_load},
    {"unload", KEY_NAME, FIELD(struct module_step, module), "A module to unload.",
     .excludes = "load"},
    {0},
};

bool read_module_step(struct reader *reader, const struct node *node, struct module_step *step)
{
    return read_keys(reader, node, step_keys, step) &&
           (step->module.text ||
            FAIL_AT(reader->error, node->place, "a step needs 'load' or 'unload'"));
}
