#include "cli/commands.h"

#include "cli/inputs.h"
#include "cli/paths.h"
#include "cli/reporter.h"
#include "harness/run/job.h"
#include "harness/run/loaded_scenario.h"
#include "support/child.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/** Shared with the jobs. */
struct progress {
    _Atomic uint64_t stops;
    _Atomic uint64_t instructions;
};

struct run {
    struct options *options;
    struct path_list paths;
    struct tokens tokens;
    struct pool pool;
    struct reporter reporter;

    struct progress *progress;
    size_t started_count;
};

/** Enough to report a job whose process died. */
struct job_tag {
    size_t position;
    const struct arch *arch;
};

static void show_progress(void *context)
{
    const struct run *run = context;
    uint64_t millions = run->progress->instructions / 1000000;
    if (!run->reporter.shows_progress)
        return;
    fprintf(stderr, "\r\x1b[K[%zu/%zu] %lu stops", run->started_count, run->paths.files.count,
            (uint64_t)run->progress->stops);
    if (millions)
        fprintf(stderr, ", %lu million instructions", millions);
}

static void take_job(void *context, const struct task_result *result)
{
    struct run *run = context;
    struct job_tag *tag = result->tag;
    struct case_list *list = &run->reporter.report.list;
    size_t first = list->cases.count;
    struct error error;
    if (!job_read(result, list, &error)) {
        struct scenario scenario = {.path = run->paths.files.items[tag->position]};
        job_run(&(struct job){.settings = &run->options->settings,
                              .scenario = &scenario,
                              .arch = tag->arch,
                              .error = &error},
                list);
    }
    for (size_t i = first; i < list->cases.count; i++)
        list->cases.items[i].position = tag->position;
    reporter_catch_up(&run->reporter);
    free(tag);
}

static void start_job(struct run *run, const struct scenario *scenario, const struct arch *arch,
                      const struct error *error)
{
    struct job job = {&run->options->settings,
                      scenario,
                      arch,
                      error,
                      &run->tokens,
                      &run->progress->stops,
                      .instruction_count = &run->progress->instructions};
    struct job_tag *tag = allocate(1, sizeof *tag);
    *tag = (struct job_tag){run->started_count - 1, arch};
    job_start(&job, &run->pool, tag);
}

static void start_file(struct run *run, const char *path)
{
    const struct arch *const *asked = run->options->settings.arches;
    struct scenario scenario;
    struct error error;
    if (!read_scenario_or_program(&scenario, path, &error)) {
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

/** A shard may rightly have no case for an unwinder, but the whole run must be able to have one. */
static void require_possible_cases(struct run *run)
{
    const struct settings *settings = &run->options->settings;
    for (size_t i = 0; i < settings->unwinders.count; i++) {
        bool can_walk = false;
        for (const struct arch *const *arch = arches; *arch; arch++)
            can_walk |= arches_allow(settings->arches, *arch) &&
                        unwinder_walks(&settings->unwinders.items[i], *arch);
        if (!can_walk)
            reporter_require_unwinder(&run->reporter, settings->unwinders.items[i].label);
    }
}

static void require_cases(struct run *run)
{
    const struct settings *settings = &run->options->settings;
    for (size_t i = 0; i < settings->unwinders.count; i++)
        reporter_require_unwinder(&run->reporter, settings->unwinders.items[i].label);
    for (const struct arch *const *arch = settings->arches; *arch; arch++)
        if (run->reporter.status < EXIT_BAD_INPUT)
            reporter_require_arch(&run->reporter, (*arch)->name);
}

static enum exit_status run_all(struct run *run)
{
    const struct options *options = run->options;
    const char **files = run->paths.files.items;
    struct shard *shard = &run->reporter.report.shard;
    struct arena *arena = &run->options->arena;
    struct inputs inputs = {0};
    if (shard->count > 0) {
        shard_describe(shard, arena, &options->settings, files, run->paths.files.count);
        if (options->blames)
            shard->run = arena_format(arena, "%s-%x", shard->run, options->blames);
        inputs_init(&inputs, options);
    }
    run->reporter.shows_progress = is_terminal(STDERR_FILENO);
    run->progress = shared_allocate(sizeof *run->progress);
    tokens_init(&run->tokens, options->settings.jobs);
    run->pool = (struct pool){&run->tokens, take_job, show_progress, .context = run};
    while (run->started_count < run->paths.files.count) {
        size_t position = run->started_count++;
        if (shard_has(options->shard, position))
            start_file(run, files[position]);
    }
    pool_drain(&run->pool);
    tokens_deinit(&run->tokens);
    shared_free(run->progress, sizeof *run->progress);
    if (shard->count > 0)
        shard->builds =
            arena_format(arena, "%016lx", inputs_fingerprint(&inputs, &options->settings));
    inputs_deinit(&inputs);

    reporter_sum_up(&run->reporter);
    if (options->shard.count > 1)
        require_possible_cases(run);
    else
        require_cases(run);
    return reporter_finish(&run->reporter);
}

enum exit_status run_command(struct options *options)
{
    struct run run = {.options = options};
    struct error error;
    bool ok = options->paths.count > 0 ||
              FAIL(&error, "`run` needs a scenario, a folder or a program (see --help)");
    for (size_t i = 0; ok && i < options->paths.count; i++)
        ok = paths_add(&run.paths, &options->arena, options->paths.items[i], &error);
    // A baseline is YAML too, and is often kept among the scenarios.
    if (options->baseline_path)
        paths_remove(&run.paths, options->baseline_path);
    ok = ok && reporter_init(&run.reporter, options, &error);
    enum exit_status status = ok ? run_all(&run) : print_error(&error);
    reporter_deinit(&run.reporter);
    free((void *)run.paths.files.items);
    return status;
}
