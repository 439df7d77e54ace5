/* `truestack report`. */
#include "cli/commands.h"

#include "cli/reduce.h"
#include "emulated/record/record.h"
#include "harness/capture/export.h"
#include "harness/report/bug_report.h"
#include "harness/result/known.h"
#include "harness/run/job.h"
#include "support/file.h"
#include "support/folder.h"
#include "support/path.h"

#include <errno.h>
#include <unistd.h>

struct handover {
    struct options *options;
    struct reduction reduction;
    const char *scenario_path;
    /** For running the reduced scenario, which holds all the other options. */
    struct settings settings;
    struct case_list list;
    struct bug_report report;
};

static const char *path_of(struct handover *handover, const char *name)
{
    return arena_format(&handover->options->arena, "%s/%s", handover->options->out_path, name);
}

/** A finding that a scenario knows of is no less worth telling its unwinder's maintainer. */
static bool reduce_any_finding(struct handover *handover, struct scenario *scenario,
                               struct error *error)
{
    struct reduction *reduction = &handover->reduction;
    if (reduce_for_file(reduction, handover->options, scenario, handover->scenario_path, error))
        return true;
    if (!reduction->has_no_finding)
        return false;
    reduction_deinit(reduction);
    scenario->known_count = scenario->suite.known_count = 0;
    return reduce_for_file(reduction, handover->options, scenario, handover->scenario_path, error);
}

static bool take_finding(struct handover *handover, const struct case_result *result)
{
    struct finding_kind wanted = handover->reduction.kind;
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding_result *finding = &result->findings[i];
        if (finding->is_known || finding->kind.diagnosis != wanted.diagnosis ||
            finding->kind.verdict != wanted.verdict || finding->kind.blame != wanted.blame)
            continue;
        handover->report.result = *result;
        handover->report.finding = finding;
        return true;
    }
    return false;
}

/** The report quotes a run of the very file that goes with it. */
static bool write_and_run(struct handover *handover, const char *program, struct error *error)
{
    struct scenario scenario = {0};
    struct tokens tokens;
    _Atomic uint64_t progress = 0;
    tokens_init(&tokens, 1);
    bool ok = write_reduction(&handover->reduction, handover->options, handover->scenario_path,
                              program, &handover->settings.launch, error) &&
              read_scenario_or_program(&scenario, handover->scenario_path, error);
    struct job job = {.settings = &handover->settings,
                      .scenario = &scenario,
                      .arch = scenario.program_path.text ? NULL : scenario.arches[0],
                      .tokens = &tokens,
                      .progress = &progress};
    ok = ok && job_run_alone(&job, &handover->list, error) &&
         (take_finding(handover, &handover->list.cases.items[handover->list.cases.count - 1]) ||
          FAIL_AT(error, (struct place){.file = handover->scenario_path},
                  "this reduced scenario did not give the finding again; does the unwinder "
                  "answer alike each time?"));
    tokens_deinit(&tokens);
    scenario_deinit(&scenario);
    return ok;
}

/** Not every stop can be a core. The report then says why. */
static void export_finding(struct handover *handover)
{
    const char *const *stops = handover->report.finding->replay_stops;
    struct arena *arena = &handover->options->arena;
    struct stop_spec stop;
    struct options options = {
        .command = COMMAND_EXPORT,
        .settings = handover->settings,
        .paths = {.items = &handover->scenario_path, .count = 1},
        .out_path = handover->options->out_path,
    };
    options.settings.stops.items = &stop;
    options.settings.stops.count = 1;
    struct text names = {0};
    struct error error;
    uint8_t *frames = NULL;
    size_t size = 0;
    if ((stops[0] || FAIL(&error, "the fault needs many earlier walks")) &&
        stop_spec_parse(&stop, arena, stops[stops[1] != NULL], (struct place){0}, &error) &&
        export_to_folder(&options, &names, &error) &&
        file_read(arena, path_of(handover, EXPORT_FRAMES_FILE), MODULE_FILE_LIMIT, &frames, &size,
                  &error))
        handover->report.frames = arena_copy(arena, frames, size);
    else
        handover->report.why_no_core = arena_string(arena, error.message);
    text_deinit(&names);
    arena_deinit(&options.arena);
}

/** To be run in the folder. */
static const char *command_of(struct handover *handover)
{
    struct arena *arena = &handover->options->arena;
    const struct unwinder *unwinder = handover->settings.unwinders.items;
    const char *label = unwinder->label;
    if (!unwinder->is_built_in && *label != '/' && starts_with(label, unwinder->path)) {
        const char *path = path_from(arena, handover->scenario_path, unwinder->path);
        label = arena_format(arena, "%s%s", path, label + strlen(unwinder->path));
    }
    struct text command = {0};
    text_add(&command, "truestack run " BUG_REPORT_SCENARIO " -u ");
    text_add_shell_word(&command, label);
    patience_add_option(&command, &unwinder->patience);
    if (handover->settings.instruction_limit != DEFAULT_INSTRUCTION_LIMIT)
        text_add(&command, " --max-instructions %lu", handover->settings.instruction_limit);
    launch_spec_add_options(&command, &handover->settings.launch);
    return arena_take_text(arena, &command);
}

static bool write_report(struct handover *handover, struct error *error)
{
    uint8_t *scenario = NULL;
    size_t size = 0;
    struct arena *arena = &handover->options->arena;
    if (!file_read(arena, handover->scenario_path, MODULE_FILE_LIMIT, &scenario, &size, error))
        return false;
    handover->report.scenario = arena_copy(arena, scenario, size);
    handover->report.command = command_of(handover);
    handover->report.unwinder = unwinder_identity(arena, handover->settings.unwinders.items);
    struct text text = {0};
    add_versions(&text);
    handover->report.versions = arena_take_text(arena, &text);
    add_bug_report(&text, &handover->report);
    bool ok = file_write(path_of(handover, BUG_REPORT_FILE), text.bytes, text.length, error);
    text_deinit(&text);
    return ok;
}

static bool fill_folder(struct handover *handover, bool is_real, struct error *error)
{
    const char *folder = handover->options->out_path;
    if (!make_folders(folder))
        return FAIL_AT(error, (struct place){.file = folder}, "cannot make the folder: %s",
                       strerror(errno));
    if (!write_and_run(handover, NULL, error))
        return false;
    export_finding(handover);
    // The folder should stand alone, but not every program runs as well from there.
    if (is_real && handover->report.frames &&
        !write_and_run(handover, path_of(handover, "program"), error) &&
        !write_and_run(handover, NULL, error))
        return false;
    return write_report(handover, error);
}

static void print_result(const struct handover *handover)
{
    const struct bug_report *report = &handover->report;
    struct text text = {0};
    text_add(&text, "Wrote " BUG_REPORT_FILE " and its files in ");
    text_add_shell_word(&text, handover->options->out_path);
    text_add(&text, ": %s; blame: %s\n", finding_kind_text(report->finding->kind).text,
             blame_phrases[report->finding->kind.blame]);
    if (report->why_no_core)
        text_add(&text, "There is no core: %s\n", report->why_no_core);
    print_text(&text);
}

enum exit_status report_command(struct options *options)
{
    const struct settings *given = &options->settings;
    struct handover handover = {
        .options = options,
        .settings = {.command = given->command,
                     .instruction_limit = given->instruction_limit,
                     .level = LEVEL_COUNT,
                     .jobs = 1},
    };
    handover.settings.unwinders = given->unwinders;
    struct scenario scenario = {0};
    struct error error;
    const char *folder = options->out_path;
    bool ok =
        (options->paths.count == 1 ||
         FAIL(&error, "`report` needs one scenario or program (see --help)")) &&
        (given->unwinders.count == 1 || FAIL(&error, "`report` takes one unwinder")) &&
        (folder || FAIL(&error, "`report` needs --out, the folder to write")) &&
        (access(folder, F_OK) != 0 || (is_folder(folder) && !folder_has_entries(folder)) ||
         FAIL_AT(&error, (struct place){.file = folder}, "--out must be a new or empty folder"));
    handover.scenario_path = ok ? path_of(&handover, BUG_REPORT_SCENARIO) : NULL;
    ok = ok && read_scenario_or_program(&scenario, options->paths.items[0], &error) &&
         reduce_any_finding(&handover, &scenario, &error) &&
         fill_folder(&handover, scenario.program_path.text, &error);
    if (ok)
        print_result(&handover);
    case_list_deinit(&handover.list);
    reduction_deinit(&handover.reduction);
    scenario_deinit(&scenario);
    return ok ? EXIT_AS_EXPECTED : print_error(&error);
}
