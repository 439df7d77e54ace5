/* `truestack export`. */
#include "harness/capture/export.h"

#include "cli/commands.h"
#include "cli/output_rule.h"
#include "harness/capture/earlier_export.h"
#include "support/file.h"
#include "support/file_view.h"
#include "support/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct exporter {
    const struct options *options;
    struct loaded_scenario loaded;
    struct export export;
    struct inputs inputs;
    /** The paths of an earlier export's files that the new one has no use for. */
    VECTOR(const char *) leftovers;
    bool is_done;
    struct error error;
};

static void consume(void *context, struct trace *trace)
{
    struct exporter *exporter = context;
    size_t step = 0;
    while (!trace->steps[step].is_stop)
        step++;
    exporter->export.folder = exporter->options->out_path;
    exporter->export.input = exporter->loaded.scenario->program_path.text;
    exporter->is_done =
        export_stop(&exporter->export, &exporter->loaded, trace, step, &exporter->error);
    if (exporter->is_done)
        export_add_checksums(&exporter->export);
}

static const char *path_of(struct exporter *exporter, const char *name)
{
    return arena_format(&exporter->export.arena, "%s/%s", exporter->options->out_path, name);
}

static bool make_folder(struct exporter *exporter, struct error *error)
{
    const char *path = exporter->options->out_path;
    return make_folders(path) || FAIL_AT(error, (struct place){.file = path},
                                         "cannot make the folder: %s", strerror(errno));
}

static bool is_from_earlier_export(struct exporter *exporter, const char *name)
{
    struct stat status;
    return lstat(path_of(exporter, name), &status) == 0 && S_ISREG(status.st_mode) &&
           export_wrote(&exporter->export.arena, exporter->options->out_path, name);
}

static void find_leftovers(struct exporter *exporter)
{
    DIR *folder = opendir(exporter->options->out_path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *path = path_of(exporter, entry->d_name);
        bool stays = false;
        for (size_t i = 0; i < exporter->export.files.count; i++)
            stays |= strcmp(entry->d_name, exporter->export.files.items[i].name) == 0;
        if (!stays && is_from_earlier_export(exporter, entry->d_name) &&
            !inputs_find(&exporter->inputs, path))
            *VECTOR_ADD(&exporter->leftovers) = path;
    }
    closedir(folder);
}

/** Then it is not written again, so an exported program can be exported in its own folder. */
static bool is_in_place(struct exporter *exporter, const struct exported_file *file)
{
    struct file_view old;
    struct error ignored;
    bool is_same = file_view_open(&old, path_of(exporter, file->name), &ignored) &&
                   old.size == file->size && memcmp(old.bytes, file->bytes, old.size) == 0;
    file_view_close(old);
    return is_same;
}

static bool check_place(struct exporter *exporter, const struct exported_file *file,
                        struct error *error)
{
    const char *path = path_of(exporter, file->name);
    struct stat status;
    if (lstat(path, &status) != 0 || is_in_place(exporter, file))
        return true;
    return check_is_no_input(&exporter->inputs, "--out", path, error) &&
           (exporter->options->overwrites || is_from_earlier_export(exporter, file->name) ||
            FAIL_AT(error, (struct place){.file = path},
                    "it exists, and is not as an export left it; give --force to replace it")) &&
           file_check_writable(path, error);
}

static bool check_room(struct exporter *exporter, struct error *error)
{
    inputs_init(&exporter->inputs, exporter->options);
    for (size_t i = 0; i < exporter->export.files.count; i++)
        if (!check_place(exporter, &exporter->export.files.items[i], error))
            return false;
    find_leftovers(exporter);
    return true;
}

/** Whoever may read it may run it. */
static void make_executable(const char *path)
{
    enum {
        READ_TO_EXECUTE = 2
    };
    struct stat status;
    if (stat(path, &status) == 0)
        chmod(path,
              status.st_mode | (status.st_mode & (S_IRUSR | S_IRGRP | S_IROTH)) >> READ_TO_EXECUTE);
}

/** All or none, so that no file is taken with another from an earlier stop. */
static bool write_files(struct exporter *exporter, struct error *error)
{
    struct arena *arena = &exporter->export.arena;
    const struct exported_file *files = exporter->export.files.items;
    size_t count = exporter->export.files.count;
    struct staged_file *staged = arena_allocate(arena, count, sizeof *staged);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = is_in_place(exporter, &files[i]) ||
             file_stage(&staged[i], arena, path_of(exporter, files[i].name), files[i].bytes,
                        files[i].size, error);
        if (staged[i].temporary && files[i].is_program)
            make_executable(staged[i].temporary);
    }
    for (size_t i = 0; i < count; i++) {
        ok = ok && file_commit(&staged[i], error);
        file_discard(&staged[i]);
    }
    for (size_t i = 0; ok && i < exporter->leftovers.count; i++)
        unlink(exporter->leftovers.items[i]);
    return ok;
}

bool export_to_folder(struct options *options, struct text *names, struct error *failure)
{
    struct settings *settings = &options->settings;
    struct exporter exporter = {.options = options};
    struct error *error = &exporter.error;
    struct scenario scenario = {0};
    const struct arch *arch = NULL;
    settings->max_stops = 1;
    bool ok = (options->paths.count == 1 ||
               FAIL(error, "`export` needs one scenario or program (see --help)")) &&
              (options->out_path || FAIL(error, "`export` needs --out, the folder to write to")) &&
              (settings->stops.count <= 1 || FAIL(error, "`export` takes one --stop")) &&
              read_scenario_or_program(&scenario, options->paths.items[0], error) &&
              (settings->stops.count > 0 || scenario.stop_count > 0 || scenario.core ||
               scenario.signals.count > 0 || settings->from.text || settings->modules.count > 0 ||
               FAIL(error, "`export` needs --stop, the instruction to stop at")) &&
              choose_arch(&scenario, settings, &arch, error) &&
              loaded_scenario_init(&exporter.loaded, &scenario, arch, settings, error) &&
              loaded_scenario_record(&exporter.loaded, consume, &exporter, error) &&
              exporter.is_done && check_room(&exporter, error) && make_folder(&exporter, error) &&
              write_files(&exporter, error);
    for (size_t i = 0; ok && i < exporter.export.files.count; i++)
        text_add(names, "%s %s", i ? "," : "", exporter.export.files.items[i].name);
    *failure = *error;
    free((void *)exporter.leftovers.items);
    inputs_deinit(&exporter.inputs);
    export_deinit(&exporter.export);
    loaded_scenario_deinit(&exporter.loaded);
    scenario_deinit(&scenario);
    return ok;
}

enum exit_status export_command(struct options *options)
{
    struct text text = {0};
    struct error error;
    text_add(&text, "Wrote");
    if (!export_to_folder(options, &text, &error)) {
        text_deinit(&text);
        return print_error(&error);
    }
    text_add(&text, " in ");
    text_add_shell_word(&text, options->out_path);
    text_add(&text, ". From there, compare " EXPORT_FRAMES_FILE " with:\n"
                    "   gdb-multiarch -batch -x backtrace.gdb program core\n"
                    "   eu-stack -e program --core core\n"
                    "   lldb -b -o bt -c core program\n");
    print_text(&text);
    return EXIT_AS_EXPECTED;
}
