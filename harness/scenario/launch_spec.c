#include "harness/scenario/launch_spec.h"

#include "harness/scenario/emitter.h"
#include "harness/scenario/scenario.h"
#include "support/folder.h"
#include "support/path.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

/** Returns a copy of the list with room for one more. */
static struct name *widen(struct arena *arena, const struct name *names, size_t count)
{
    struct name *wider = arena_allocate(arena, count + 1, sizeof *wider);
    for (size_t i = 0; i < count; i++)
        wider[i] = names[i];
    return wider;
}

bool launch_spec_set_variable(struct launch_spec *spec, struct arena *arena, struct name variable,
                              struct error *error)
{
    size_t length = strcspn(variable.text, "=");
    if (length == 0 || !variable.text[length])
        return FAIL_AT(error, variable.place, "'%.80s' is not NAME=VALUE", variable.text);
    size_t index = 0;
    while (index < spec->variable_count &&
           strncmp(spec->variables[index].text, variable.text, length + 1) != 0)
        index++;
    if (index == LAUNCH_LIST_LIMIT)
        return FAIL_AT(error, variable.place, "the limit is %d variables", LAUNCH_LIST_LIMIT);
    struct name *variables = widen(arena, spec->variables, spec->variable_count);
    variables[index] = variable;
    spec->variables = variables;
    spec->variable_count += index == spec->variable_count;
    return true;
}

void launch_spec_add_share(struct launch_spec *spec, struct arena *arena, struct name path)
{
    struct name *shares = widen(arena, spec->shares, spec->share_count);
    shares[spec->share_count++] = path;
    spec->shares = shares;
}

const char *launch_spec_locate(const struct launch_spec *spec, struct arena *arena,
                               const char *path)
{
    return *path == '/' ? path : arena_format(arena, "%s/%s", spec->folder, path);
}

bool launch_spec_is_empty(const struct launch_spec *spec)
{
    return !spec->arg_count && !spec->variable_count && !spec->share_count && !spec->input.text &&
           !spec->sysroot.text && !spec->exit_status;
}

static void add_each(struct text *text, const char *before, const struct name *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text_add(text, "%s", before);
        text_add_shell_word(text, names[i].text);
    }
}

void launch_spec_add_options(struct text *text, const struct launch_spec *spec)
{
    if (spec->input.text)
        add_each(text, " --stdin ", &spec->input, 1);
    add_each(text, " --env ", spec->variables, spec->variable_count);
    add_each(text, " --share ", spec->shares, spec->share_count);
    add_each(text, " --sysroot ", &spec->sysroot, spec->sysroot.text != NULL);
    if (spec->has_exit_status)
        text_add(text, " --exit-status %u", spec->exit_status);
    if (spec->has_seed)
        text_add(text, " --seed %u", spec->seed);
}

void launch_spec_add_args(struct text *text, const struct launch_spec *spec)
{
    if (!spec->args)
        return;
    text_add(text, " --");
    add_each(text, " ", spec->args, spec->arg_count);
}

/** A scenario may come from anyone, so it cannot reach out of its folder, even by a link. */
static bool check_is_own(const struct launch_spec *spec, struct arena *arena, const char *key,
                         struct name path, struct error *error)
{
    char real[PATH_MAX];
    const char *located = launch_spec_locate(spec, arena, path.text);
    if (!realpath(located, real))
        return FAIL_AT(error, path.place, "%s: cannot find '%.200s': %s", key, path.text,
                       strerror(errno));
    return is_in_folder(located, spec->folder) ||
           FAIL_AT(
               error, path.place,
               "%s: '%.200s' lies outside the scenario's folder; only --%s can name such a file",
               key, path.text, key);
}

/** The same file, as it is written from the scenario's folder. */
static struct name from_scenario(struct arena *arena, const struct scenario *scenario,
                                 const struct launch_spec *spec, struct name path)
{
    if (*path.text != '/' && !is_same_file(spec->folder, "."))
        path.text = path_from(arena, scenario->path, path.text);
    return path;
}

bool launch_spec_choose(struct launch_spec *chosen, struct arena *arena,
                        const struct scenario *scenario, const struct launch_spec *asked,
                        struct error *error)
{
    *chosen = asked->folder ? *asked : scenario->launch;
    if (asked->folder)
        return true;
    bool is_written = scenario->program_path.place.file;
    chosen->folder = is_written ? path_beside(arena, scenario->path, ".") : ".";
    bool ok = !chosen->input.text || strcmp(chosen->input.text, NULL_DEVICE) == 0 ||
              check_is_own(chosen, arena, "stdin", chosen->input, error);
    if (ok && chosen->sysroot.text && !asked->sysroot.text)
        ok = check_is_own(chosen, arena, "sysroot", chosen->sysroot, error) &&
             (is_folder(launch_spec_locate(chosen, arena, chosen->sysroot.text)) ||
              FAIL_AT(error, chosen->sysroot.place, "sysroot: '%.200s' is not a folder",
                      chosen->sysroot.text));
    for (size_t i = 0; ok && i < chosen->share_count; i++)
        ok = check_is_own(chosen, arena, "share", chosen->shares[i], error);
    for (size_t i = 0; ok && i < asked->variable_count; i++)
        ok = launch_spec_set_variable(chosen, arena, asked->variables[i], error);
    for (size_t i = 0; i < asked->share_count; i++)
        launch_spec_add_share(chosen, arena,
                              from_scenario(arena, scenario, chosen, asked->shares[i]));
    if (asked->input.text)
        chosen->input = from_scenario(arena, scenario, chosen, asked->input);
    if (asked->sysroot.text)
        chosen->sysroot = from_scenario(arena, scenario, chosen, asked->sysroot);
    if (asked->has_exit_status)
        chosen->exit_status = asked->exit_status;
    if (chosen->input.text &&
        is_same_file(launch_spec_locate(chosen, arena, chosen->input.text), NULL_DEVICE))
        chosen->input.text = NULL;
    if (asked->has_seed)
        chosen->seed = asked->seed;
    if (asked->args) {
        chosen->args = asked->args;
        chosen->arg_count = asked->arg_count;
    }
    return ok;
}

/** Takes a mapping, or NAME=VALUE as the command line has it. */
bool read_variables(struct reader *reader, const struct node *value, void *target)
{
    struct launch_spec *spec = &((struct scenario *)target)->launch;
    bool is_mapping = value->kind == NODE_MAPPING;
    struct list list = {value->items, value->count};
    if (!is_mapping && !read_list(reader, value, &list))
        return false;
    for (size_t i = 0; i < list.count; i += is_mapping ? 2 : 1) {
        struct name variable = {.place = list.items[i]->place};
        const char *text = NULL;
        if (!read_text(reader, list.items[i], &variable.text) ||
            (is_mapping && !read_text(reader, list.items[i + 1], &text)))
            return false;
        if (is_mapping)
            variable.text = arena_format(reader->arena, "%s=%s", variable.text, text);
        if (!launch_spec_set_variable(spec, reader->arena, variable, reader->error))
            return false;
    }
    return true;
}

void write_variables(struct emitter *emitter, const char *key, const void *target)
{
    const struct launch_spec *spec = &((const struct scenario *)target)->launch;
    if (spec->variable_count == 0)
        return;
    struct arena arena = {0};
    emit_text(emitter, key);
    emit_mapping(emitter, STYLE_FLOW);
    for (size_t i = 0; i < spec->variable_count; i++) {
        char *value = arena_string(&arena, spec->variables[i].text);
        emit_text(emitter, strsep(&value, "="));
        emit_text(emitter, value);
    }
    emit_mapping_end(emitter);
    arena_deinit(&arena);
}
