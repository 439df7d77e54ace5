#include "cli/commands.h"

#include "cli/paths.h"
#include "harness/host/child.h"
#include "harness/report/json.h"
#include "harness/report/terminal.h"
#include "harness/run/job.h"
#include "support/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct run {
    struct options *options;
    struct path_list paths;
    struct tokens tokens;
    struct pool pool;
    json_t *cases;
    struct terminal_style style;
    enum exit_status status;
    /** The last one printed. Each case of a scenario would repeat it. */
    struct error last_error;

    _Atomic uint64_t *stop_count;
    size_t started_count;
    bool shows_progress;
};

/** Enough to report a job whose process died. */
struct job_tag {
    const char *path;
    const struct arch *arch;
};

static void worsen(struct run *run, enum exit_status status)
{
    run->status = status > run->status ? status : run->status;
}

static void clear_progress(const struct run *run)
{
    if (run->shows_progress)
        fputs("\r\x1b[K", stderr);
}

static void show_progress(void *context)
{
    const struct run *run = context;
    if (run->shows_progress)
        fprintf(stderr, "\r\x1b[K[%zu/%zu] %lu stops", run->started_count, run->paths.files.count,
                (uint64_t)*run->stop_count);
}

static void print_case_error(struct run *run, const json_t *test)
{
    bool is_ours = json_is_true(json_object_get(test, "harness_fault"));
    struct error error;
    error_set(&error, is_ours ? ERROR_HARNESS : ERROR_INPUT,
              (struct place){.file = json_text_at(test, "where")}, "%s",
              json_text_at(test, "reason"));
    if (strcmp(error.where, run->last_error.where) != 0 ||
        strcmp(error.message, run->last_error.message) != 0)
        worsen(run, print_error(&error));
    run->last_error = error;
}

static void take_case(struct run *run, json_t *test)
{
    struct text text = {0};
    terminal_add_case(&text, test, &run->style);
    if (text.length > 0)
        clear_progress(run);
    print_text(&text);
    enum status status = json_status(test);
    if (status == STATUS_ERROR)
        print_case_error(run, test);
    else if (status == STATUS_FAIL || status == STATUS_XPASS)
        worsen(run, EXIT_NEWS);
    json_array_append(run->cases, test);
}

static void take_job(void *context, const struct task_result *result)
{
    struct run *run = context;
    struct job_tag *tag = result->tag;
    json_t *cases = result->death ? NULL : json_loadb(result->bytes, result->size, 0, NULL);
    if (!cases) {
        struct error error;
        (void)FAIL_HARNESS(&error, "the emulator %s",
                           result->death ? result->death : "gave no result");
        struct scenario scenario = {.path = tag->path};
        cases = job_run(&(struct job){.settings = &run->options->settings,
                                      .scenario = &scenario,
                                      .arch = tag->arch,
                                      .error = &error});
    }
    for (size_t i = 0; i < json_array_size(cases); i++)
        take_case(run, json_array_get(cases, i));
    json_decref(cases);
    free(tag);
}

static bool run_in_child(void *argument, int output)
{
    json_t *cases = job_run(argument);
    char *dump = json_dumps(cases, JSON_COMPACT);
    bool ok = dump && write_fully(output, dump, strlen(dump));
    free(dump);
    json_decref(cases);
    return ok;
}

static void start_job(struct run *run, const struct scenario *scenario, const struct arch *arch,
                      const struct error *error)
{
    struct job job = {&run->options->settings, scenario, arch, error, &run->tokens,
                      run->stop_count};
    struct job_tag *tag = allocate(1, sizeof *tag);
    *tag = (struct job_tag){run->paths.files.items[run->started_count - 1], arch};
    pool_start(&run->pool, run_in_child, &job, tag);
}

static void start_file(struct run *run, const char *path)
{
    const struct arch *const *asked = run->options->settings.arches;
    struct scenario scenario;
    struct error error;
    if (!subject_read(&scenario, path, &error)) {
        start_job(run, &(struct scenario){.path = path}, NULL, &error);
    } else if (scenario.program_path.text) {
        start_job(run, &scenario, NULL, NULL);
    } else {
        (void)FAIL_UNSUPPORTED(&error, scenario.arches_place,
                               "the scenario is for other architectures");
        for (const struct arch *const *arch = arches; *arch; arch++) {
            bool is_meant = arches_allow(scenario.arches, *arch);
            if (*asked ? arches_allow(asked, *arch) : is_meant)
                start_job(run, &scenario, *arch, is_meant ? NULL : &error);
        }
    }
    scenario_deinit(&scenario);
}

/** A CI job that checks nothing must not be green. */
static void require_a_case(struct run *run, const char *key, const char *wanted)
{
    const char *reason = "no scenario is for it";
    for (size_t i = 0; i < json_array_size(run->cases); i++) {
        const json_t *test = json_array_get(run->cases, i);
        bool stands_in =
            run->options->settings.windows_default.path && strcmp(key, "unwinder") == 0;
        if (strcmp(json_text_at(test, key), wanted) != 0 && !stands_in)
            continue;
        if (json_status(test) != STATUS_UNSUPPORTED)
            return;
        reason = json_text_at(test, "reason");
    }
    struct error error;
    (void)FAIL(&error, "%s ran no case: %s", wanted, reason);
    worsen(run, print_error(&error));
}

static void conclude(struct run *run)
{
    const struct options *options = run->options;
    struct text text = {0};
    terminal_add_summary(&text, run->cases);
    clear_progress(run);
    print_text(&text);
    for (size_t i = 0; i < options->settings.unwinders.count; i++)
        require_a_case(run, "unwinder", options->settings.unwinders.items[i].label);
    for (const struct arch *const *arch = options->settings.arches; *arch; arch++)
        if (run->status < EXIT_BAD_INPUT)
            require_a_case(run, "arch", (*arch)->name);
    struct error error;
    if (options->json_path && !json_report_write(run->cases, options->json_path, &error))
        worsen(run, print_error(&error));
}

static void run_all(struct run *run)
{
    const struct options *options = run->options;
    const char *no_colour = getenv("NO_COLOR");
    run->style = (struct terminal_style){
        .colour = is_terminal(STDOUT_FILENO) && !(no_colour && *no_colour),
        .verbose = options->verbose,
        .explain_known = options->verbose || options->settings.stops.count > 0 ||
                         options->settings.max_stops > 0,
    };
    run->shows_progress = is_terminal(STDERR_FILENO);
    run->stop_count = shared_allocate(sizeof *run->stop_count);
    run->cases = json_array();
    tokens_init(&run->tokens, options->settings.jobs);
    run->pool = (struct pool){&run->tokens, take_job, show_progress, .context = run};
    while (run->started_count < run->paths.files.count)
        start_file(run, run->paths.files.items[run->started_count++]);
    pool_drain(&run->pool);
    conclude(run);
    tokens_deinit(&run->tokens);
    json_decref(run->cases);
    shared_free((void *)run->stop_count, sizeof *run->stop_count);
}

enum exit_status run_command(struct options *options)
{
    struct run run = {.options = options};
    struct error error;
    bool ok = options->paths.count > 0 ||
              FAIL(&error, "`run` needs a scenario, a folder or a program (see --help)");
    for (size_t i = 0; ok && i < options->paths.count; i++)
        ok = paths_add(&run.paths, &options->arena, options->paths.items[i], &error);
    if (ok)
        run_all(&run);
    free((void *)run.paths.files.items);
    return ok ? run.status : print_error(&error);
}
