#include "harness/baseline/identity.h"

#include "emulated/synth/runtime.h"
#include "emulated/synth/synthesise.h"
#include "harness/result/json_values.h"
#include "harness/scenario/suite.h"
#include "harness/scenario/word.h"
#include "support/path.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/** Not "--stop new", since the scenario may list other stops beside it. */
#define OWN_NEW_STOPS "stop: new"

const char *scenario_identity(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    struct suite suite = suite_find(arena, path);
    return suite.name ? arena_format(arena, "%s::%s", suite.name, suite.member)
                      : arena_string(arena, realpath(path, real) ? real : path);
}

const char *scenario_identity_in(struct arena *arena, const char *baseline_path, const char *name)
{
    const char *beside =
        arena_format(arena, "%s/%s", dirname(arena_string(arena, baseline_path)), name);
    // People copy paths from reports, where they start from the current folder.
    return scenario_identity(arena, *name != '/' && access(beside, F_OK) == 0 ? beside : name);
}

const char *scenario_name_in(struct arena *arena, const char *baseline_path, const char *identity)
{
    return *identity == '/' ? path_from(arena, baseline_path, identity) : identity;
}

bool run_has_unwinder(const struct settings *settings, const char *name)
{
    for (size_t i = 0; i < settings->unwinders.count; i++)
        if (unwinder_is_called(&settings->unwinders.items[i], name))
            return true;
    return false;
}

static void add_if_left_out(struct text *text, const struct settings *settings, const char *tag)
{
    if (words_include(text_string(&settings->without), tag))
        text_add(text, " --without %s", tag);
}

static void add_left_out_tags(struct text *text, const struct settings *settings)
{
    for (const char *const *tag = function_tags(); *tag; tag++)
        add_if_left_out(text, settings, *tag);
    add_if_left_out(text, settings, INLINED_TAG);
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
        for (const struct runtime_shape *shape = (*runtime)->shapes; shape->name; shape++)
            add_if_left_out(text, settings, shape->name);
}

const char *options_identity(struct arena *arena, const struct settings *settings,
                             const struct case_result *result)
{
    struct text text = {0};
    if (settings->call.function.text)
        text_add(&text, " --call %s", settings->call.function.text);
    if (settings->call.list)
        text_add(&text, " --args %s", settings->call.list);
    if (settings->level != LEVEL_COUNT)
        text_add(&text, " --expect %s", level_names[settings->level]);
    for (size_t i = 0; i < settings->stops.count; i++)
        text_add(&text, " --stop %s", settings->stops.items[i].text);
    if (settings->stops.count == 0 && result && result->leaves_out_repeats)
        text_add(&text, " " OWN_NEW_STOPS);
    if (settings->from.text)
        text_add(&text, " --from %s", settings->from.text);
    for (size_t i = 0; i < settings->modules.count; i++)
        text_add(&text, " --module %s", settings->modules.items[i]);
    for (size_t i = 0; i < settings->threads.count; i++)
        text_add(&text, " --thread %s", settings->threads.items[i].text);
    if (settings->max_stops)
        text_add(&text, " --max-stops %lu", settings->max_stops);
    add_left_out_tags(&text, settings);
    launch_spec_add_options(&text, &settings->launch);
    launch_spec_add_args(&text, &settings->launch);
    const char *options = trimmed_copy(arena, text_string(&text), text.length);
    text_deinit(&text);
    return options;
}

bool begins_as_options_do(const char *text)
{
    static const char *const starts[] = {
        "--call ",    "--args ",        "--expect ",  "--stop ",  "--from ",    "--module ",
        "--thread ",  "--max-stops ",   "--without ", "--stdin ", "--env ",     "--share ",
        "--sysroot ", "--exit-status ", "--seed ",    "-- ",      OWN_NEW_STOPS};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (starts_with(text, starts[i]))
            return true;
    return strcmp(text, "--") == 0;
}

struct unwinder unwinder_labelled(const struct settings *settings, const char *label)
{
    struct unwinder found = {.label = label, .is_built_in = true};
    for (size_t i = 0; i < settings->unwinders.count; i++) {
        json_t *own = json_text(settings->unwinders.items[i].label);
        if (strcmp(json_string_value(own), label) == 0)
            found = settings->unwinders.items[i];
        json_decref(own);
    }
    return found;
}
