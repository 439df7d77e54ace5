#include "harness/scenario/scenario.h"

#include "emulated/synth/synthesise.h"
#include "harness/scenario/capture.h"
#include "harness/scenario/expectations.h"
#include "harness/scenario/functions.h"
#include "harness/scenario/keys.h"
#include "harness/scenario/layout.h"
#include "harness/scenario/word.h"
#include "harness/scenario/writer.h"
#include "support/file.h"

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

static bool read_arch(struct reader *reader, const struct node *value, void *target)
{
    struct scenario *scenario = target;
    scenario->arches_place = value->place;
    return read_arches(reader, value, scenario->arches);
}

static void write_vector_length(struct emitter *emitter, const char *key, const void *target)
{
    const struct scenario *scenario = target;
    if (scenario->program.function_count)
        emit_number_entry(emitter, key, scenario->program.vector_length);
}

static bool read_core(struct reader *reader, const struct node *value, void *target)
{
    struct scenario *scenario = target;
    if (scenario->arches[1] || scenario->program_path.text)
        return FAIL_AT(reader->error, value->place,
                       "a core is of one architecture, and takes the place of 'program'");
    struct capture *capture = arena_allocate(reader->arena, 1, sizeof *capture);
    scenario->core = capture;
    return read_capture(reader, value, scenario->arches[0], capture);
}

static void write_core(struct emitter *emitter, const char *key, const void *target)
{
    const struct scenario *scenario = target;
    if (!scenario->core)
        return;
    emit_text(emitter, key);
    write_keys(emitter, STYLE_BLOCK, capture_keys, scenario->core);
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
    scenario->launch.args = args;
    scenario->launch.arg_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        args[i].place = list.items[i]->place;
        if (!read_text(reader, list.items[i], &args[i].text))
            return false;
    }
    return true;
}

/** Always a list, in which spaces cannot be taken to part arguments. */
static void write_args(struct emitter *emitter, const char *key, const void *target)
{
    const struct scenario *scenario = target;
    const struct name *args =
        scenario->launch.arg_count ? scenario->launch.args : scenario->call.args;
    size_t count =
        scenario->launch.arg_count ? scenario->launch.arg_count : scenario->call.arg_count;
    if (count == 0)
        return;
    emit_text(emitter, key);
    emit_list(emitter, STYLE_FLOW);
    for (size_t i = 0; i < count; i++)
        emit_text(emitter, args[i].text);
    emit_list_end(emitter);
}

static bool read_walk_from(struct reader *reader, const struct node *value, void *target)
{
    return read_either(reader, value, "handler", "context",
                       &((struct scenario *)target)->signals.walks_from_context);
}

#define AT(member) FIELD(struct scenario, member)

static const struct key first_stack_keys[] = {
    {"size", KEY_NUMBER, AT(program.stack_size), "Bytes, rounded up to pages.",
     .fallback = "Enough; 8 MiB for a `program`", .least = STACK_SIZE_LEAST,
     .most = STACK_SIZE_MOST, .refusal = "a stack needs at least 1024 bytes"},
    {0},
};

static bool read_stack(struct reader *reader, const struct node *value, void *target)
{
    return read_keys(reader, value, first_stack_keys, target);
}

static void write_stack(struct emitter *emitter, const char *key, const void *target)
{
    const struct scenario *scenario = target;
    if (!scenario->program.stack_size)
        return;
    emit_text(emitter, key);
    write_keys(emitter, STYLE_FLOW, first_stack_keys, scenario);
}

const struct key scenario_keys[] = {
    {"format",
     KEY_NUMBER,
     {0},
     "The version of this format. A higher one is refused.",
     .fallback = "1",
     .least = SCENARIO_FORMAT,
     .most = SCENARIO_FORMAT,
     .read = read_format},
    {"about", KEY_TEXT, AT(about), .help = "A sentence on what it tests."},
    {"origin", KEY_TEXT, AT(origin), .help = "The address of a public bug report."},
    {"arch", KEY_ARCH, AT(arches), "The architectures to run it on.",
     .fallback = "All that can build it", .form = FORM_NONEMPTY_LIST, .read = read_arch},
    {"program", KEY_NAME, AT(program_path),
     "The path of an ELF or PE file, from the scenario's folder.", .is_path = true,
     .excludes = "functions", .unless = "call"},
    {"call", KEY_NAME, AT(call.function),
     "A function of `program`, which is then a shared library or an object file.",
     .needs = "program"},
    {"args",
     KEY_TEXT,
     {0},
     "Arguments for `program`, or for `call`.",
     .form = FORM_LIST,
     .needs = "program",
     .after = "call",
     .read = read_args,
     .write = write_args},
    {"stdin", KEY_NAME, AT(launch.input), "A file in the scenario's folder.", .needs = "program"},
    {"env",
     KEY_TEXT,
     {0},
     "The whole environment.",
     .form = FORM_BY_NAME,
     .item_limit = LAUNCH_LIST_LIMIT,
     .needs = "program",
     .read = read_variables,
     .write = write_variables},
    {"share", KEY_NAME, LIST_FIELD(struct scenario, launch.shares, launch.share_count),
     "What in the scenario's folder the guest may read.", .form = FORM_LIST,
     .item_limit = LAUNCH_LIST_LIMIT, .needs = "program"},
    {"sysroot", KEY_NAME, AT(launch.sysroot), "A folder within it that has the guest's libraries.",
     .needs = "program"},
    {"exit_status", KEY_NUMBER, AT(launch.exit_status), "Any other is an error.",
     .most = EXIT_STATUS_LIMIT, .needs = "program"},
    {"seed", KEY_NUMBER, AT(launch.seed), "Chooses the schedule of its threads.",
     .needs = "program"},
    {"thread", KEY_NAME, LIST_FIELD(struct scenario, threads, thread_count),
     "Stops lie only in these, by name or number.", .form = FORM_NONEMPTY_LIST, .needs = "program"},
    {"stack",
     KEY_MAPPING,
     {0},
     "The first stack.",
     .keys = first_stack_keys,
     .excludes = "core",
     .read = read_stack,
     .write = write_stack},
    {"windows", KEY_WORD, AT(windows_are_live),
     "SPARC: an unwinder sees every register window in its save area, as in a core file, or only "
     "those that have really been spilled.",
     .words = WORDS("flushed", "live"), .excludes = "core"},
    {"vector_length", KEY_NUMBER, AT(program.vector_length),
     "AArch64: bits in a vector, for `scalable` frames.", .fallback = "256",
     .least = VECTOR_LENGTH_STEP, .most = VECTOR_LENGTH_LIMIT, .step = VECTOR_LENGTH_STEP,
     .refusal = "'vector_length' is in bits: a multiple of 128, from 128 to 2048",
     .needs = "functions", .write = write_vector_length},
    {"modules",
     KEY_MAPPING,
     {0},
     "The modules that functions lie in. The main one is `program`.",
     .form = FORM_BY_NAME,
     .item_limit = MODULE_LIMIT - 1,
     .keys = module_keys,
     .pattern = "^[A-Za-z_][A-Za-z0-9_.-]{0,63}$",
     .needs = "functions",
     .read = read_modules,
     .write = write_modules},
    {"stacks",
     KEY_MAPPING,
     {0},
     "More stacks, for functions to switch to.",
     .form = FORM_BY_NAME,
     .item_limit = NAMED_STACK_LIMIT,
     .keys = stack_keys,
     .pattern = "^[A-Za-z_][A-Za-z0-9_]{0,63}$",
     .needs = "functions",
     .read = read_stacks,
     .write = write_stacks},
    {"functions",
     KEY_MAPPING,
     {0},
     "The functions to synthesise, which lie in this order with no padding. `_start` calls the "
     "first. A name is letters, digits and `_`, and is none of `_start`, `sigreturn`, `every`, "
     "`calls`, `fault` and `null`.",
     .least = 1,
     .form = FORM_BY_NAME,
     .item_limit = FUNCTION_LIMIT,
     .pattern = "^(?!(_start|sigreturn|every|calls|fault|null)$)[A-Za-z_][A-Za-z0-9_]{0,254}$",
     .read = read_functions,
     .write = write_functions},
    {"signal",
     KEY_MAPPING,
     {0},
     "Where signals land, and what handles them. Each of a list lands in the handler of the one "
     "before.",
     .form = FORM_NONEMPTY_LIST,
     .item_limit = SIGNAL_NESTING_LIMIT,
     .keys = signal_keys,
     .excludes = "core",
     .read = read_signals,
     .write = write_signals},
    {"walk_from",
     KEY_WORD,
     {0},
     "As in `signal`.",
     .fallback = "`handler`",
     .words = WORDS("handler", "context"),
     .needs = "signal",
     .after = "signal",
     .read = read_walk_from},
    {"damage",
     KEY_MAPPING,
     {0},
     "Edits to what the unwinder sees. Each has one of `set`, `unreadable`, `cut` and `withhold`.",
     .form = FORM_LIST,
     .item_limit = EDIT_LIMIT,
     .keys = edit_keys,
     .read = read_damage,
     .write = write_damage},
    {"stop", KEY_STOP, LIST_FIELD(struct scenario, stops, stop_count),
     "The instructions at which the unwinder walks. One that is never reached is an error.",
     .fallback = "`every`", .form = FORM_NONEMPTY_LIST},
    {"expect",
     KEY_WORD,
     {0},
     "Which verdicts pass. `honest` lets the unwinder give up, `safe` forbids only a crash or a "
     "hang, and `full` is `exact` with no callee-saved register left unknown.",
     .fallback = "`exact`; `honest` under damage other than `set`",
     .keys = expect_keys,
     .words = level_names,
     .after = "damage functions program",
     .read = read_expect,
     .write = write_expect},
    {"known",
     KEY_MAPPING,
     {0},
     "Findings that must occur. What an entry leaves out matches anything.",
     .form = FORM_LIST,
     .keys = known_keys,
     .after = "functions program",
     .read = read_known,
     .write = write_known},
    {"core",
     KEY_MAPPING,
     {0},
     "In place of `functions` or `program`: what `truestack import` kept of a core file.",
     .keys = capture_keys,
     .needs = "arch",
     .excludes = "functions",
     .after = "arch program",
     .read = read_core,
     .write = write_core},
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

bool scenario_write(struct text *yaml, const struct scenario *scenario, struct error *error)
{
    struct emitter emitter;
    emitter_start(&emitter);
    write_keys(&emitter, STYLE_BLOCK, scenario_keys, scenario);
    return emitter_finish(&emitter, yaml, error);
}

void scenario_deinit(struct scenario *scenario)
{
    arena_deinit(&scenario->arena);
    *scenario = (struct scenario){0};
}
