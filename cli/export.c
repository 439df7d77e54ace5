/* `truestack export`. */
#include "harness/capture/export.h"

#include "cli/commands.h"
#include "support/file.h"
#include "support/folder.h"
#include "support/path.h"
#include "support/words.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

struct exporter {
    const struct options *options;
    struct loaded_scenario loaded;
    struct export export;
    /** See export_files_in(). */
    const char *earlier_files;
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

static bool check_room(struct exporter *exporter, struct error *error)
{
    exporter->earlier_files = export_files_in(&exporter->export.arena, exporter->options->out_path);
    for (size_t i = 0; !exporter->options->overwrites && i < exporter->export.files.count; i++) {
        const char *name = exporter->export.files.items[i].name;
        const char *path = path_of(exporter, name);
        struct stat status;
        if (lstat(path, &status) == 0 && !words_include(exporter->earlier_files, name))
            return FAIL_AT(error, (struct place){.file = path},
                           "it exists, and is not from an export; give --force to replace it");
    }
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

/** The program that was exported may be one of them, and stays. */
static void remove_leftovers(struct exporter *exporter)
{
    const char *input = exporter->export.input;
    for (const char *at = exporter->earlier_files; *at; at += strspn(at, " ")) {
        const char *name = arena_copy(&exporter->export.arena, at, strcspn(at, " "));
        const char *path = path_of(exporter, name);
        bool stays = input && is_same_file(path, input);
        for (size_t i = 0; i < exporter->export.files.count; i++)
            stays |= strcmp(name, exporter->export.files.items[i].name) == 0;
        if (!stays)
            unlink(path);
        at += strlen(name);
    }
}

/** After a failure no file is left, so that none is taken with another from an earlier stop. */
static bool write_files(struct exporter *exporter, struct error *error)
{
    const struct exported_file *files = exporter->export.files.items;
    size_t count = exporter->export.files.count;
    size_t done = 0;
    for (; done < count; done++) {
        const char *path = path_of(exporter, files[done].name);
        if (!file_write(path, files[done].bytes, files[done].size, error))
            break;
        if (files[done].is_program)
            make_executable(path);
    }
    for (size_t i = 0; done < count && done > 0 && i < count; i++)
        unlink(path_of(exporter, files[i].name));
    if (done > 0)
        remove_leftovers(exporter);
    return done == count;
}

static void print_result(const struct exporter *exporter)
{
    struct text text = {0};
    text_add(&text, "Wrote");
    for (size_t i = 0; i < exporter->export.files.count; i++)
        text_add(&text, "%s %s", i ? "," : "", exporter->export.files.items[i].name);
    text_add(&text, " in ");
    text_add_shell_word(&text, exporter->options->out_path);
    text_add(&text, ". From there, compare " EXPORT_FRAMES_FILE " with:\n"
                    "   gdb-multiarch -batch -x backtrace.gdb program core\n"
                    "   eu-stack -e program --core core\n"
                    "   lldb -b -o bt -c core program\n");
    print_text(&text);
}

enum exit_status export_command(struct options *options)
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
               scenario.signals.count > 0 || settings->from.text ||
               FAIL(error, "`export` needs --stop, the instruction to stop at")) &&
              choose_arch(&scenario, settings, &arch, error) &&
              loaded_scenario_init(&exporter.loaded, &scenario, arch, settings, error) &&
              loaded_scenario_record(&exporter.loaded, consume, &exporter, error) &&
              exporter.is_done && check_room(&exporter, error) && make_folder(&exporter, error) &&
              write_files(&exporter, error);
    if (ok)
        print_result(&exporter);
    export_deinit(&exporter.export);
    loaded_scenario_deinit(&exporter.loaded);
    scenario_deinit(&scenario);
    return ok ? EXIT_AS_EXPECTED : print_error(error);
}
