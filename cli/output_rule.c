#include "cli/output_rule.h"

#include "harness/scenario/scenario.h"
#include "support/file.h"
#include "support/file_view.h"
#include "support/folder.h"
#include "support/path.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct output {
    const char *option;
    /** NULL if it is not asked for. */
    const char *path;
    /** What it is called, and how to know one. NULL if the command itself reads an earlier one. */
    const char *kind;
    bool (*is_of_kind)(struct file_view file);
};

/** One that a person wrote is not, though it is a scenario. */
static bool is_reduced_scenario(struct file_view file)
{
    struct scenario scenario = {0};
    struct error ignored;
    bool is_reduced = file_view_begins_like(file, "about:*") &&
                      scenario_parse(&scenario, "", file.bytes, file.size, &ignored) &&
                      fnmatch("With * the verdict is * (*; blame *).", scenario.about, 0) == 0;
    scenario_deinit(&scenario);
    return is_reduced;
}

/** For a guest's output, which may be anything and so cannot be known again. */
static bool is_empty(struct file_view file)
{
    return file.size == 0;
}

static bool is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool check_is_no_input(const struct inputs *inputs, const char *option, const char *path,
                       struct error *error)
{
    const struct input *input = is_regular(path) ? inputs_find(inputs, path) : NULL;
    return !input ||
           FAIL_AT(error, (struct place){.file = path},
                   "%s would replace an input, %s; give it another name", option, input->role);
}

/** They need not exist yet. Any number of outputs may go to one stream, such as /dev/null. */
static bool share_a_file(struct arena *arena, const char *a, const char *b)
{
    struct destination first = file_destination(arena, a);
    struct destination second = file_destination(arena, b);
    if (first.is_stream && second.is_stream)
        return false;
    return is_same_file(a, b) || (strcmp(basename(first.path), basename(second.path)) == 0 &&
                                  is_same_file(path_beside(arena, first.path, "."),
                                               path_beside(arena, second.path, ".")));
}

static bool check_apart(struct arena *arena, const struct output *output,
                        const struct output *other, struct error *error)
{
    return !other->path || !share_a_file(arena, output->path, other->path) ||
           FAIL_AT(error, (struct place){.file = output->path},
                   "it is given for two purposes, %s and %s; each needs its own file",
                   other->option, output->option);
}

static bool check_kind(struct arena *arena, const struct output *output, struct error *error)
{
    if (!output->kind || file_destination(arena, output->path).is_stream ||
        !is_regular(output->path))
        return true;
    struct file_view file;
    bool ok = file_view_open(&file, output->path, error) &&
              (file.size == 0 || output->is_of_kind(file) ||
               FAIL_AT(error, (struct place){.file = output->path},
                       "%s would replace this file, which is not %s; give it another name, or "
                       "--force",
                       output->option, output->kind));
    file_view_close(file);
    return ok;
}

static bool check_list(const struct options *options, const struct output *outputs, size_t count,
                       struct error *error)
{
    struct inputs inputs = {0};
    bool ok = true;
    for (const struct output *output = outputs; ok && output < outputs + count; output++) {
        if (!output->path)
            continue;
        if (inputs.files.count == 0 && is_regular(output->path)) {
            inputs_deinit(&inputs);
            inputs_init(&inputs, options);
        }
        ok =
            check_is_no_input(&inputs, output->option, output->path, error) &&
            check_apart(&inputs.arena, output,
                        &(struct output){.option = "standard output", .path = "/dev/stdout"},
                        error) &&
            check_apart(&inputs.arena, output,
                        &(struct output){.option = "standard error", .path = "/dev/stderr"}, error);
        for (const struct output *other = outputs; ok && other < output; other++)
            ok = check_apart(&inputs.arena, output, other, error);
        // `import` makes the folder that it writes in.
        ok = ok && (options->overwrites || check_kind(&inputs.arena, output, error)) &&
             ((options->command == COMMAND_IMPORT && !is_regular(output->path)) ||
              file_check_writable(output->path, error));
    }
    inputs_deinit(&inputs);
    return ok;
}

/** A finding never replaces a file, but AFL++ and its seeds take over a folder. */
static bool check_afl_folder(const struct options *options, struct error *error)
{
    struct arena arena = {0};
    const char *folder = arena_format(
        &arena, "%s/afl", options->out_path ? options->out_path : DEFAULT_FINDINGS_FOLDER);
    bool is_ours = is_regular(arena_format(&arena, "%s/tally", folder)) &&
                   is_folder(arena_format(&arena, "%s/leads", folder));
    bool ok = is_ours || !folder_has_entries(folder) ||
              FAIL_AT(error, (struct place){.file = folder},
                      "--afl would write in this folder, which is not from an earlier campaign; "
                      "give another --out, or --force");
    arena_deinit(&arena);
    return ok;
}

static struct output report_output(const struct options *options, size_t index)
{
    const struct report_format *format = report_formats[index];
    const char *path = options->report_paths[index];
    if (options->command == COMMAND_MERGE && format->is_of_a_whole_run)
        return (struct output){format->option, path, "the report of a whole run",
                               format->is_of_a_whole_run};
    return (struct output){format->option, path, format->kind, format->is_of_kind};
}

bool check_outputs(const struct options *options, struct error *error)
{
    if (options->updates_baseline && !options->baseline_path)
        return FAIL(error, "--update-baseline needs --baseline FILE");
    if (options->uses_afl && !options->overwrites)
        return check_afl_folder(options, error);
    bool reduces = options->command & (COMMAND_REDUCE | COMMAND_PORT);
    struct output outputs[REPORT_FORMAT_LIMIT + 4] = {
        {"--guest-output", options->guest_output_path, "empty", is_empty},
        {"--baseline", options->updates_baseline ? options->baseline_path : NULL, NULL, NULL},
        {"--out", reduces ? options->out_path : NULL, "a reduced scenario", is_reduced_scenario},
        {"--out", options->command == COMMAND_IMPORT ? options->out_path : NULL, NULL, NULL},
    };
    struct output *reports = &outputs[COUNT_OF(outputs) - REPORT_FORMAT_LIMIT];
    for (size_t i = 0; report_formats[i]; i++)
        reports[i] = report_output(options, i);
    return check_list(options, outputs, COUNT_OF(outputs), error);
}

bool empty_earlier_reports(const struct options *options, struct error *error)
{
    struct arena arena = {0};
    bool ok = true;
    for (size_t i = 0; ok && report_formats[i]; i++) {
        struct output output = report_output(options, i);
        const char *path = output.path;
        // A file that only --force lets go stays until there is a report to replace it.
        if (path && is_regular(path) && !file_destination(&arena, path).is_stream &&
            check_kind(&arena, &output, error))
            ok = file_write(path, "", 0, error);
    }
    arena_deinit(&arena);
    return ok;
}
