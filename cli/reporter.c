#include "cli/reporter.h"

#include "cli/commands.h"
#include "harness/report/causes.h"
#include "harness/report/tap.h"
#include "support/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/** As a replay does. Whoever names an instruction wants to read about all that happens there. */
static bool names_instructions(const struct settings *settings)
{
    for (size_t i = 0; i < settings->stops.count; i++)
        if (settings->stops.items[i].kind != STOP_POINT)
            return false;
    return settings->stops.count > 0;
}

bool reporter_init(struct reporter *reporter, const struct options *options, struct error *error)
{
    const char *no_colour = getenv("NO_COLOR");
    *reporter = (struct reporter){.options = options, .report.shard = options->shard};
    reporter->report.list.arena.is_not_inherited = true;
    reporter->style = (struct terminal_style){
        .colour = is_terminal(STDOUT_FILENO) && !(no_colour && *no_colour),
        .verbose = options->verbose,
        .explain_known = options->verbose || options->settings.stops.count > 0 ||
                         options->settings.max_stops > 0,
        .is_brief =
            !options->verbose && !options->prints_tap && !names_instructions(&options->settings),
    };
    if (options->baseline_path && !baseline_read(&reporter->baseline, options->baseline_path,
                                                 options->updates_baseline, error))
        return false;
    struct text text = {0};
    if (options->prints_tap)
        tap_add_start(&text);
    print_text(&text);
    return true;
}

void reporter_deinit(struct reporter *reporter)
{
    report_deinit(&reporter->report);
    baseline_deinit(&reporter->baseline);
}

static void worsen(struct reporter *reporter, enum exit_status status)
{
    reporter->status = status > reporter->status ? status : reporter->status;
}

static void print_over_progress(const struct reporter *reporter, struct text *text)
{
    if (reporter->shows_progress && text->length > 0)
        fputs("\r\x1b[K", stderr);
    print_text(text);
}

static void print_case_error(struct reporter *reporter, const struct case_result *result)
{
    struct error error = case_result_error(result);
    if (strcmp(error.where, reporter->last_error.where) != 0 ||
        strcmp(error.message, reporter->last_error.message) != 0)
        worsen(reporter, print_error(&error));
    reporter->last_error = error;
}

static void take_next_case(struct reporter *reporter)
{
    const struct options *options = reporter->options;
    struct case_list *list = &reporter->report.list;
    struct case_result *result = &list->cases.items[reporter->taken_count++];
    if (options->baseline_path)
        baseline_apply(&reporter->baseline, &options->settings, result, &list->arena);
    if (options->blames)
        case_result_choose_blames(result, options->blames);
    struct text text = {0};
    if (options->prints_tap)
        tap_add_case(&text, result, reporter->taken_count);
    else
        terminal_add_case(&text, result, &reporter->style);
    print_over_progress(reporter, &text);
    if (result->status == STATUS_ERROR)
        print_case_error(reporter, result);
    else if (result->status == STATUS_FAIL || result->status == STATUS_XPASS)
        worsen(reporter, EXIT_UNEXPECTED);
}

static void take_new_cases(struct reporter *reporter)
{
    while (reporter->taken_count < reporter->report.list.cases.count)
        take_next_case(reporter);
}

void reporter_catch_up(struct reporter *reporter)
{
    if (!reporter->options->updates_baseline)
        take_new_cases(reporter);
}

void reporter_fail(struct reporter *reporter, const struct error *error)
{
    struct text text = {0};
    text_add(&text, "%s%s%s", error->where, *error->where ? ": " : "", error->message);
    if (report_add_problem(&reporter->report, text_string(&text)))
        worsen(reporter, print_error(error));
    text_deinit(&text);
}

/** The cases are then held to the new file, so the status is what the next run's will be. */
static void update_baseline(struct reporter *reporter, struct text *note)
{
    const char *path = reporter->options->baseline_path;
    struct baseline_changes changes;
    struct error error;
    bool ok = baseline_update(path, &reporter->options->settings, &reporter->report.list, &changes,
                              &error);
    if (ok) {
        baseline_add_changes(note, path, changes);
        baseline_deinit(&reporter->baseline);
        ok = baseline_read(&reporter->baseline, path, true, &error);
    }
    take_new_cases(reporter);
    if (!ok)
        reporter_fail(reporter, &error);
    else if (reporter->status == EXIT_UNEXPECTED)
        text_add(note, "What is left needs editing by hand, or is nothing that a baseline can "
                       "excuse: see docs/baselines.md.\n");
}

void reporter_sum_up(struct reporter *reporter)
{
    struct text note = {0};
    if (reporter->options->updates_baseline)
        update_baseline(reporter, &note);
    baseline_add_notes(&note, &reporter->baseline, &reporter->options->settings);
    struct text summary = {0};
    struct report *report = &reporter->report;
    report->groups = group_findings(&report->list);
    struct terminal_style style =
        reporter->options->prints_tap ? (struct terminal_style){0} : reporter->style;
    add_causes(&summary, &report->list, report->groups, &style);
    terminal_add_summary(&summary, &report->list, report->groups);
    text_add(&summary, "%s", text_string(&note));
    text_deinit(&note);
    if (reporter->options->prints_tap) {
        tap_add_comment(&note, text_string(&summary));
        text_deinit(&summary);
    }
    print_over_progress(reporter, reporter->options->prints_tap ? &note : &summary);
}

/** NULL matches any unwinder or architecture. */
static void require_case(struct reporter *reporter, const char *unwinder, const char *arch,
                         const char *wanted)
{
    const char *reason = "no scenario is for it";
    for (size_t i = 0; i < reporter->report.list.cases.count; i++) {
        const struct case_result *result = &reporter->report.list.cases.items[i];
        if ((unwinder && strcmp(result->unwinder, unwinder) != 0) ||
            (arch && (!result->arch || strcmp(result->arch, arch) != 0)))
            continue;
        if (result->status != STATUS_UNSUPPORTED)
            return;
        reason = result->reason;
    }
    struct error error;
    (void)FAIL(&error, "%s ran no case: %s", wanted, reason);
    reporter_fail(reporter, &error);
}

void reporter_require_unwinder(struct reporter *reporter, const char *label)
{
    // With no -u, each scenario has the reference that suits it.
    if (reporter->options->settings.uses_references)
        require_case(reporter, NULL, NULL, "the reference unwinder");
    else
        require_case(reporter, label, NULL, label);
}

void reporter_require_arch(struct reporter *reporter, const char *name)
{
    require_case(reporter, NULL, name, name);
}

static void write_report(struct reporter *reporter, const char *path,
                         const struct report_format *format)
{
    struct text text = {0};
    struct error error;
    format->add(&text, &reporter->report);
    if (!file_write(path, text.bytes, text.length, &error))
        reporter_fail(reporter, &error);
    text_deinit(&text);
}

enum exit_status reporter_finish(struct reporter *reporter)
{
    const struct options *options = reporter->options;
    for (size_t i = REPORT_FORMAT_LIMIT; i-- > 0;)
        if (options->report_paths[i])
            write_report(reporter, options->report_paths[i], report_formats[i]);
    struct text text = {0};
    if (options->prints_tap)
        tap_add_end(&text, &reporter->report);
    print_text(&text);
    return reporter->status;
}
