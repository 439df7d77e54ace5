#include "harness/scenario/scenario.h"

#include "emulated/synth/synthesise.h"
#include "harness/scenario/capture.h"
#include "harness/scenario/expectations.h"
#include "harness/scenario/functions.h"
#include "harness/scenario/keys.h"
#include "harness/scenario/layout.h"
#include "harness/scenario/word.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

enum {
    SCENARIO_FORMAT = 1,
    STACK_SIZE_LEAST = 1024,
    STACK_SIZE_MOST = 1 << 30,
};

static bool read_format(struct reader *reader, const struct node *value, void *target)
{
    (void)target;
    uint32_t format = 0;
    if (!read_number(reader, value, UINT32_MAX, &format))
        return false;
    if (format != SCENARIO_FORMAT)
        return FAIL_AT(reader->error, value->place,
                       "this scenario has format %u, but this truestack reads format %d%s", format,
                       SCENARIO_FORMAT, format ? "; it needs a newer truestack" : "");
    return true;
}

static bool read_about(struct reader *reader, const struct node *value, void *target)
{
    return read_text(reader, value, &((struct scenario *)target)->about);
}

static bool read_origin(struct reader *reader, const struct node *value, void *target)
{
    return read_text(reader, value, &((struct scenario *)target)->origin);
}

static bool read_arch(struct reader *reader, const struct node *value, void *target)
{
    struct scenario *scenario = target;
    scenario->arches_place = value->place;
    return read_arches(reader, value, scenario->arches);
}

static bool read_synthesised(struct reader *reader, const struct node *value, void *target)
{
    return read_functions(reader, value, &((struct scenario *)target)->program);
}

static bool read_module_list(struct reader *reader, const struct node *value, void *target)
{
    return read_modules(reader, value, &((struct scenario *)target)->program);
}

static bool read_stack_list(struct reader *reader, const struct node *value, void *target)
{
    return read_stacks(reader, value, &((struct scenario *)target)->program);
}

static bool read_vector_length(struct reader *reader, const struct node *value, void *target)
{
    uint32_t *bits = &((struct scenario *)target)->program.vector_length;
    if (!read_number(reader, value, VECTOR_LENGTH_LIMIT, bits))
        return false;
    return (*bits && *bits % VECTOR_LENGTH_STEP == 0) ||
           FAIL_AT(reader->error, value->place,
                   "'vector_length' is in bits: a multiple of %d, from %d to %d",
                   VECTOR_LENGTH_STEP, VECTOR_LENGTH_STEP, VECTOR_LENGTH_LIMIT);
}

static bool read_program(struct reader *reader, const struct node *value, void *target)
{
    struct scenario *scenario = target;
    struct name *path = &scenario->program_path;
    if (!read_name(reader, value, path))
        return false;
    path->text = path_beside(reader->arena, scenario->path, path->text);
    return true;
}

static bool read_call(struct reader *reader, const struct node *value, void *target)
{
    return read_name(reader, value, &((struct scenario *)target)->call.function);
}

static bool read_core(struct reader *reader, const struct node *value, void *target)
{
    struct scenario *scenario = target;
    if (scenario->arches[1] || scenario->program_path.text)
        return FAIL_AT(reader->error, value->place,
                       "a core is of one architecture, and takes the place of 'program'");
    struct capture *capture = arena_allocate(reader->arena, 1, sizeof *capture);
    scenario->core = capture;
    return read_capture(reader, value, scenario->path, scenario->arches[0], capture);
}

static bool read_args(struct reader *reader, const struct node *value, void *target)
{
    struct scenario *scenario = target;
    if (scenario->call.function.text)
        return read_call_args(reader, value, &scenario->call);
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    if (value->is_plain && strchr(value->text, ' '))
        return FAIL_AT(reader->error, value->place,
                       "'%.80s' could be one argument or several; quote it, or write a list",
                       value->text);
    struct name *args = arena_allocate(reader->arena, list.count, sizeof *args);
    scenario->args = args;
    scenario->arg_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        args[i].place = list.items[i]->place;
        if (!read_text(reader, list.items[i], &args[i].text))
            return false;
    }
    return true;
}

static bool read_stop(struct reader *reader, const struct node *value, void *target)
{
    struct scenario *scenario = target;
    return read_stops(reader, value, &scenario->stops, &scenario->stop_count);
}

static bool read_signal(struct reader *reader, const struct node *value, void *target)
{
    struct scenario *scenario = target;
    if (!read_signals(reader, value, &scenario->signals))
        return false;
    struct name *handlers =
        arena_allocate(reader->arena, scenario->signals.count, sizeof *handlers);
    for (size_t i = 0; i < scenario->signals.count; i++)
        handlers[i] = scenario->signals.items[i].handler;
    scenario->program.handlers = handlers;
    scenario->program.handler_count = scenario->signals.count;
    return true;
}

static bool read_walk_start(struct reader *reader, const struct node *value, void *target)
{
    return read_walk_from(reader, value, &((struct scenario *)target)->signals);
}

static bool read_stack_size(struct reader *reader, const struct node *value, void *target)
{
    uint32_t size = 0;
    if (!read_number(reader, value, STACK_SIZE_MOST, &size))
        return false;
    ((struct scenario *)target)->program.stack_size = size;
    return size >= STACK_SIZE_LEAST || FAIL_AT(reader->error, value->place,
                                               "a stack needs at least %d bytes", STACK_SIZE_LEAST);
}

static bool read_stack(struct reader *reader, const struct node *value, void *target)
{
    static const struct key keys[] = {{.name = "size", .read = read_stack_size}, {0}};
    return read_keys(reader, value, keys, target);
}

static bool read_windows(struct reader *reader, const struct node *value, void *target)
{
    return read_either(reader, value, "flushed", "live",
                       &((struct scenario *)target)->windows_are_live);
}

static bool read_damage(struct reader *reader, const struct node *value, void *target)
{
    struct scenario *scenario = target;
    if (!read_edits(reader, value, &scenario->edits, &scenario->edit_count))
        return false;
    // `expect` is read later, and overrides this.
    scenario->level = edits_default_level(scenario->edits, scenario->edit_count);
    return true;
}

static const struct key scenario_keys[] = {
    {.name = "format", .read = read_format},
    {.name = "about", .read = read_about},
    {.name = "origin", .read = read_origin},
    {.name = "arch", .read = read_arch},
    {.name = "functions", .read = read_synthesised},
    {.name = "modules", .read = read_module_list, .needs = "functions"},
    {.name = "stacks", .read = read_stack_list, .needs = "functions"},
    {.name = "vector_length", .read = read_vector_length, .needs = "functions"},
    {.name = "program", .read = read_program, .excludes = "functions", .unless = "call"},
    {.name = "call", .read = read_call, .needs = "program"},
    {.name = "args", .read = read_args, .needs = "program"},
    {.name = "core", .read = read_core, .needs = "arch", .excludes = "functions"},
    {.name = "signal", .read = read_signal, .excludes = "core"},
    {.name = "walk_from", .read = read_walk_start, .needs = "signal"},
    {.name = "stack", .read = read_stack, .excludes = "core"},
    {.name = "windows", .read = read_windows, .excludes = "core"},
    {.name = "damage", .read = read_damage},
    {.name = "stop", .read = read_stop},
    {.name = "expect", .read = read_expect},
    {.name = "known", .read = read_known},
    {0},
};

/** A newer format explains its unknown keys, so it is reported ahead of them. */
static bool check_format_first(struct reader *reader, const struct node *root)
{
    reader->key = "format";
    for (size_t i = 0; i < root->count; i += 2)
        if (keyword_equal(root->items[i]->text, "format"))
            return read_format(reader, root->items[i + 1], NULL);
    return true;
}

static bool read_root(struct scenario *scenario, const struct node *root, struct error *error)
{
    struct reader reader = {.arena = &scenario->arena, .error = error};
    if (root->kind != NODE_MAPPING)
        return FAIL_AT(error, root->place,
                       "not a scenario: expected keys and values, such as 'functions: ...'");
    if (!check_format_first(&reader, root) || !read_keys(&reader, root, scenario_keys, scenario))
        return false;
    if (scenario->program_path.text || scenario->core)
        return true;
    if (!scenario->program.function_count)
        return FAIL_AT(error, root->place, "a scenario needs 'functions' or 'program'");
    scenario->program.names_its_arches = scenario->arches[0] != NULL;
    return program_check(&scenario->program, error);
}

bool scenario_parse(struct scenario *scenario, const char *path, const uint8_t *bytes, size_t size,
                    struct error *error)
{
    *scenario = (struct scenario){.level = LEVEL_EXACT};
    scenario->path = arena_string(&scenario->arena, path);
    struct arena nodes = {0};
    const struct node *root = NULL;
    bool ok = node_parse(&root, &nodes, scenario->path, bytes, size, error) &&
              read_root(scenario, root, error);
    arena_deinit(&nodes);
    return ok;
}

bool scenario_read(struct scenario *scenario, const char *path, struct error *error)
{
    *scenario = (struct scenario){0};
    struct arena contents = {0};
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool ok = file_read(&contents, path, YAML_SIZE_LIMIT, &bytes, &size, error) &&
              scenario_parse(scenario, path, bytes, size, error);
    arena_deinit(&contents);
    scenario->suite = suite_find(&scenario->arena, path);
    return ok && suite_read_known(&scenario->suite, &scenario->arena, error);
}

void scenario_deinit(struct scenario *scenario)
{
    arena_deinit(&scenario->arena);
    *scenario = (struct scenario){0};
}
