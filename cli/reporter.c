#include "cli/reporter.h"

#include "cli/commands.h"
#include "harness/report/ci.h"
#include "harness/report/html.h"
#include "harness/report/json.h"
#include "support/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

bool reporter_init(struct reporter *reporter, const struct options *options, struct error *error)
{
    const char *no_colour = getenv("NO_COLOR");
    *reporter = (struct reporter){.options = options, .cases = json_array()};
    reporter->spool = fdopen(memfd_create("cases", MFD_CLOEXEC), "w+");
    if (!reporter->spool)
        abort();
    reporter->style = (struct terminal_style){
        .colour = is_terminal(STDOUT_FILENO) && !(no_colour && *no_colour),
        .verbose = options->verbose,
        .explain_known = options->verbose || options->settings.stops.count > 0 ||
                         options->settings.max_stops > 0,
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
    if (reporter->spool)
        fclose(reporter->spool);
    json_decref(reporter->cases);
    json_decref(reporter->shard);
    baseline_deinit(&reporter->baseline);
    text_deinit(&reporter->problems);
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

static void print_case_error(struct reporter *reporter, const json_t *test)
{
    struct error error;
    error_set(&error, json_error_kind(test), (struct place){.file = json_text_at(test, "where")},
              "%s", json_text_at(test, "reason"));
    if (strcmp(error.where, reporter->last_error.where) != 0 ||
        strcmp(error.message, reporter->last_error.message) != 0)
        worsen(reporter, print_error(&error));
    reporter->last_error = error;
}

static void take_case(struct reporter *reporter, json_t *test, size_t index)
{
    const struct options *options = reporter->options;
    if (options->baseline_path)
        baseline_apply(&reporter->baseline, &options->settings, test);
    struct text text = {0};
    if (options->prints_tap)
        tap_add_case(&text, test, index + 1);
    else
        terminal_add_case(&text, test, &reporter->style);
    print_over_progress(reporter, &text);
    enum status status = json_status(test);
    if (status == STATUS_ERROR)
        print_case_error(reporter, test);
    else if (status == STATUS_FAIL || status == STATUS_XPASS)
        worsen(reporter, EXIT_UNEXPECTED);
}

void reporter_add(struct reporter *reporter, const json_t *cases)
{
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *test = json_array_get(cases, i);
        if (!reporter->options->updates_baseline)
            take_case(reporter, test, reporter->case_count);
        if (json_dumpf(test, reporter->spool, JSON_COMPACT) != 0)
            abort();
        reporter->case_count++;
    }
}

static void read_spool(struct reporter *reporter)
{
    if (fseek(reporter->spool, 0, SEEK_SET) != 0)
        abort();
    for (size_t i = 0; i < reporter->case_count; i++)
        if (json_array_append_new(reporter->cases,
                                  json_loadf(reporter->spool, JSON_DISABLE_EOF_CHECK, NULL)) != 0)
            abort();
}

void reporter_fail(struct reporter *reporter, const struct error *error)
{
    worsen(reporter, print_error(error));
    text_add(&reporter->problems, "%s%s%s\n", error->where, *error->where ? ": " : "",
             error->message);
}

/** The cases are then held to the new file, so the status is what the next run's will be. */
static void update_baseline(struct reporter *reporter, struct text *note)
{
    const char *path = reporter->options->baseline_path;
    struct baseline_changes changes;
    struct error error;
    bool ok =
        baseline_update(path, &reporter->options->settings, reporter->cases, &changes, &error);
    if (ok) {
        text_add(note, "%s: %zu added, %zu changed, %zu removed", path, changes.added,
                 changes.changed, changes.removed);
        if (changes.kept_as_comments > 0)
            text_add(note, " (%zu kept as comments)", changes.kept_as_comments);
        text_add(note, "\n");
        baseline_deinit(&reporter->baseline);
        ok = baseline_read(&reporter->baseline, path, true, &error);
    }
    for (size_t i = 0; i < json_array_size(reporter->cases); i++)
        take_case(reporter, json_array_get(reporter->cases, i), i);
    if (!ok)
        reporter_fail(reporter, &error);
    else if (reporter->status == EXIT_UNEXPECTED)
        text_add(note, "What is left needs editing by hand: see docs/baselines.md.\n");
}

void reporter_sum_up(struct reporter *reporter)
{
    read_spool(reporter);
    struct text note = {0};
    if (reporter->options->updates_baseline)
        update_baseline(reporter, &note);
    baseline_add_notes(&note, &reporter->baseline, &reporter->options->settings);
    struct text summary = {0};
    terminal_add_summary(&summary, reporter->cases);
    text_add(&summary, "%s", text_string(&note));
    text_deinit(&note);
    if (reporter->options->prints_tap) {
        tap_add_comment(&note, text_string(&summary));
        text_deinit(&summary);
    }
    print_over_progress(reporter, reporter->options->prints_tap ? &note : &summary);
}

void reporter_require(struct reporter *reporter, const char *key, const char *wanted)
{
    const char *reason = "no scenario is for it";
    // With no -u, each scenario has the reference that suits it.
    bool is_default =
        strcmp(key, "unwinder") == 0 && reporter->options->settings.win64_default.path;
    for (size_t i = 0; i < json_array_size(reporter->cases); i++) {
        const json_t *test = json_array_get(reporter->cases, i);
        if (strcmp(json_text_at(test, key), wanted) != 0 && !is_default)
            continue;
        if (json_status(test) != STATUS_UNSUPPORTED)
            return;
        reason = json_text_at(test, "reason");
    }
    struct error error;
    (void)FAIL(&error, "%s ran no case: %s", is_default ? "the reference unwinder" : wanted,
               reason);
    reporter_fail(reporter, &error);
}

static void write_report(struct reporter *reporter, const char *path,
                         void (*add)(struct text *text, const json_t *cases, const char *problems))
{
    if (!path)
        return;
    struct text text = {0};
    struct error error;
    add(&text, reporter->cases, text_string(&reporter->problems));
    if (!file_write(path, text.bytes, text.length, &error))
        reporter_fail(reporter, &error);
    text_deinit(&text);
}

enum exit_status reporter_finish(struct reporter *reporter)
{
    const struct options *options = reporter->options;
    struct error error;
    write_report(reporter, options->html_path, html_add_report);
    write_report(reporter, options->junit_path, junit_add_report);
    if (options->json_path &&
        !json_report_write(reporter->cases, reporter->shard, text_string(&reporter->problems),
                           options->json_path, &error))
        reporter_fail(reporter, &error);
    struct text text = {0};
    if (options->prints_tap)
        tap_add_end(&text, json_array_size(reporter->cases), text_string(&reporter->problems));
    print_text(&text);
    return reporter->status;
}
