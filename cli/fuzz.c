#include "cli/commands.h"

#include "fuzz/afl/afl.h"
#include "fuzz/campaign/random_campaign.h"
#include "support/child.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    DEFAULT_SECONDS = 60
};

/** For the signal handler. */
static struct campaign_end *campaign_end;

struct display {
    const struct findings_folder *folder;
    const struct ledger *ledger;
    struct campaign_status status;
    time_t start;
    bool is_live;
};

/** Children inherit it. Only once the campaign should be over does a second signal kill. */
static void on_interrupt(int number)
{
    if (campaign_end->was_interrupted && deadline_has_passed(&campaign_end->reduction)) {
        signal(number, SIG_DFL);
        raise(number);
    }
    campaign_end->was_interrupted = true;
    campaign_end_in(campaign_end, 0);
}

static void plan_end(const struct options *options)
{
    if (options->seconds || !options->runs)
        campaign_end_in(campaign_end, options->seconds ? options->seconds : DEFAULT_SECONDS);
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void add_status(struct text *text, const struct display *display)
{
    const struct campaign_status *status = &display->status;
    text_add(text, "%lu programs", status->runs);
    if (status->functions)
        text_add(text, ", %lu functions", status->functions);
    if (status->stops)
        text_add(text, ", %lu stops", status->stops);
    text_add(text, ": %zu finding%s", display->folder->count, plural(display->folder->count));
    // Programs that are on record are not reduced, so their known faults go uncounted.
    if (display->folder->baseline && display->ledger->compared < status->runs)
        text_add(text, ", and %zu known", display->folder->known_count);
    if (display->folder->unconfirmed)
        text_add(text, "; %lu more did not occur again in a fresh process",
                 display->folder->unconfirmed);
}

static void show_status(void *context, const struct campaign_status *status)
{
    struct display *display = context;
    display->status = *status;
    if (!display->is_live)
        return;
    struct text text = {0};
    add_status(&text, display);
    fprintf(stderr, "\r\x1b[K[%lds] %s", (long)(time(NULL) - display->start), text_string(&text));
    text_deinit(&text);
}

static void clear_status(const struct display *display)
{
    if (display->is_live)
        fputs("\r\x1b[K", stderr);
}

static void show_finding(void *context, const char *file, struct finding_kind kind)
{
    struct text text = {0};
    clear_status(context);
    text_add(&text, "FOUND %s   %s (%s; blame: %s)\n", file,
             diagnosis_text(kind.diagnosis, kind.distance).text, verdict_names[kind.verdict],
             blame_phrases[kind.blame]);
    print_text(&text);
}

static void add_unfinished_work(struct text *text, const struct display *display)
{
    const struct findings_folder *folder = display->folder;
    if (folder->unreduced)
        text_add(text,
                 "There was no time to reduce %zu: use `truestack reduce` on unreduced-*.yaml.\n",
                 folder->unreduced);
    if (!folder->unexamined)
        return;
    text_add(text,
             "There was no time for %lu failure%s that may have an old cause: ", folder->unexamined,
             plural(folder->unexamined));
    if (display->status.runs_to_examine)
        text_add(text, "use --runs %lu in place of --time.\n", display->status.runs_to_examine);
    else
        text_add(text, "run again.\n");
}

static void add_comparison(struct text *text, const struct ledger *ledger)
{
    if (!ledger->compares)
        return;
    if (ledger->compared == 0)
        text_add(text, "None of these programs is on record, so only causes were compared.\n");
    else
        text_add(text, "Of %lu programs on record, %lu fared worse and %lu better%s.\n",
                 ledger->compared, ledger->worse, ledger->better,
                 ledger->better && !ledger->worse ? "; --update-baseline keeps the gain" : "");
}

static void show_conclusion(const struct display *display, const struct settings *settings)
{
    struct text text = {0};
    clear_status(display);
    add_status(&text, display);
    text_add(&text, "\n");
    add_comparison(&text, display->ledger);
    add_unfinished_work(&text, display);
    if (display->folder->count > 0) {
        text_add(&text, "replay: ");
        text_add_shell_word(&text, settings->command);
        text_add(&text, " run ");
        text_add_shell_word(&text, display->folder->path);
        text_add(&text, " -u ");
        text_add_shell_word(&text, settings->unwinders.items->label);
        patience_add_option(&text, &settings->unwinders.items->patience);
        text_add(&text, "\n");
    }
    print_text(&text);
}

static bool check_usage(const struct options *options, struct error *error)
{
    if (options->settings.unwinders.count != 1)
        return FAIL(error, "`fuzz` needs one unwinder: give -u");
    if (options->uses_afl && (options->max_findings || options->settings.level != LEVEL_COUNT))
        return FAIL(error, "--expect and --max-findings do not go with --afl");
    return options->paths.count == 0 ||
           FAIL(error, "`fuzz` makes its own programs, so it has no use for '%s'",
                options->paths.items[0]);
}

/** A campaign with no finding is a pass only if the unwinder was seen to unwind. */
static bool check_work_was_done(const struct campaign_status *status,
                                const struct unwinder *unwinder, struct error *error)
{
    if (status->past_frame_0 > 0)
        return true;
    if (status->stops == 0)
        return FAIL(error, "the run ended before any stop was walked; give it more --time");
    return FAIL(error,
                "%s found no caller at any of %lu stops, so nothing was tested; check what it "
                "hides and what is left out by tag, or give more --runs",
                unwinder->label, status->stops);
}

static bool update_baseline(const struct options *options, const struct findings_folder *folder,
                            const struct ledger *ledger, struct error *error)
{
    struct baseline_changes changes;
    if (!record_faults(options->baseline_path, &options->settings, &folder->faults, &ledger->record,
                       &changes, error))
        return false;
    struct text text = {0};
    baseline_add_changes(&text, options->baseline_path, changes);
    print_text(&text);
    return true;
}

/** `baseline` and `known_causes` are NULL if there is no baseline. */
static enum exit_status fuzz(struct options *options, const struct baseline *baseline,
                             const char *known_causes)
{
    struct ledger ledger = {0};
    struct display display = {
        .ledger = &ledger, .start = time(NULL), .is_live = is_terminal(STDERR_FILENO)};
    campaign_end = shared_allocate(sizeof *campaign_end);
    struct findings_folder folder = {
        .path = options->out_path ? options->out_path : DEFAULT_FINDINGS_FOLDER,
        .settings = &options->settings,
        .baseline = baseline,
        .deadline = &campaign_end->reduction,
        .written = show_finding,
        .context = &display,
    };
    struct campaign campaign = {
        .settings = &options->settings,
        .level = options->settings.level,
        .known_causes = known_causes,
        .ledger = baseline ? &ledger : NULL,
        .findings = options->max_findings,
        .seed = options->settings.seed,
        .runs = options->runs,
        .end = campaign_end,
        .report = show_status,
        .context = &display,
    };
    display.folder = &folder;
    struct error error;
    if (!check_usage(options, &error) ||
        !campaign_choose_rules(&campaign, options->modes ? options->modes : ~0U, &error) ||
        !findings_folder_create(&folder, &error))
        return print_error(&error);

    // The level is for intact programs only, so it must not override every scenario's.
    options->settings.level = LEVEL_COUNT;
    if (baseline)
        ledger_init(&ledger, &campaign, baseline, options->updates_baseline);
    plan_end(options);
    bool ok = (options->uses_afl ? afl_campaign : random_campaign)(&campaign, &folder, &error);
    show_conclusion(&display, &options->settings);
    ok = ok && (!options->updates_baseline || update_baseline(options, &folder, &ledger, &error));
    bool has_regression = (folder.count > 0 && !options->updates_baseline) ||
                          folder.unconfirmed > 0 || folder.unreduced > 0;
    ok = ok && (has_regression ||
                check_work_was_done(&display.status, options->settings.unwinders.items, &error));
    findings_folder_deinit(&folder);
    ledger_deinit(&ledger);
    return !ok ? print_error(&error) : has_regression ? EXIT_UNEXPECTED : EXIT_AS_EXPECTED;
}

enum exit_status fuzz_command(struct options *options)
{
    if (!options->baseline_path)
        return fuzz(options, NULL, NULL);
    struct baseline baseline;
    struct text causes = {0};
    struct error error;
    bool ok = baseline_read(&baseline, options->baseline_path, options->updates_baseline, &error);
    add_known_causes(&causes, &baseline);
    enum exit_status status =
        ok ? fuzz(options, &baseline, text_string(&causes)) : print_error(&error);
    text_deinit(&causes);
    baseline_deinit(&baseline);
    return status;
}
