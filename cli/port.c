/* `truestack port`. */
#include "cli/commands.h"

#include "fuzz/reduce/reduce.h"
#include "harness/host/guest_unwinder.h"
#include "harness/report/terminal.h"
#include "harness/run/job.h"
#include "harness/run/ladder.h"
#include "support/file.h"

#include <stdio.h>

enum {
    STOPS_COLUMN = 32
};

struct climb {
    const struct options *options;
    const struct arch *arch;
    struct tokens tokens;
    struct error *error;
    /** The numbers of the rungs on which nothing could be judged, as a list for people. */
    struct text untried;
    /** The first scenario that failed, and its rung. NULL if none has. */
    const char *failed;
    const struct rung *failed_rung;
};

struct score {
    uint64_t stops;
    uint64_t failing;
    uint64_t left_out;
    /** Why a scenario could not be tried with this unwinder, or "". */
    char refusal[sizeof((struct error *)NULL)->message];
};

static bool parse(struct scenario *scenario, const struct climb *climb, const char *yaml)
{
    const char *path = climb->options->out_path ? climb->options->out_path : "port.yaml";
    return scenario_parse(scenario, path, (const uint8_t *)yaml, strlen(yaml), climb->error);
}

/** Adds one case to the empty `list`. */
static bool run_scenario(const struct climb *climb, const char *yaml, struct case_list *list)
{
    struct scenario scenario;
    _Atomic uint64_t progress = 0;
    struct job job = {.settings = &climb->options->settings,
                      .scenario = &scenario,
                      .arch = climb->arch,
                      .tokens = &climb->tokens,
                      .progress = &progress};
    bool ok = parse(&scenario, climb, yaml) && job_run_alone(&job, list, climb->error);
    scenario_deinit(&scenario);
    if (!ok || list->cases.items->status != STATUS_ERROR)
        return ok;
    *climb->error = case_result_error(list->cases.items);
    *climb->error->where = '\0';
    return false;
}

static void add_score(struct score *score, const struct case_result *result)
{
    const struct counts *counts = &result->counts;
    uint64_t failing = 0;
    for (size_t i = 0; i < result->finding_count; i++)
        failing += result->findings[i].is_known ? 0 : result->findings[i].stops;
    if (result->status != STATUS_UNSUPPORTED)
        score->stops += counts->stops + counts->abandoned;
    score->failing += (failing < counts->stops ? failing : counts->stops) + counts->abandoned;
    score->left_out += counts->left_out;
    if (result->status == STATUS_UNSUPPORTED && counts->left_out == 0)
        snprintf(score->refusal, sizeof score->refusal, "%s", result->reason);
}

static void print_rung(const struct rung *rung, struct score score)
{
    struct text text = {0};
    text_add(&text, "%3zu  %s", (size_t)(rung - ladder) + 1, rung->name);
    text_pad(&text, STOPS_COLUMN);
    text_add(&text, "%6lu", score.stops);
    if (score.stops > 0) {
        terminal_add_share(&text, score.stops - score.failing, score.stops);
        text_add(&text, "  %s", score.failing ? "FAIL" : "pass");
    } else {
        text_add(&text, "           NOT TRIED");
    }
    if (score.left_out > 0)
        text_add(&text, "  (%lu left out by tag)", score.left_out);
    if (*score.refusal)
        text_add(&text, "  (%s: %s)", score.stops ? "partly unsupported" : "unsupported",
                 score.refusal);
    text_add(&text, "\n");
    print_text(&text);
}

static bool try_rung(struct climb *climb, const struct rung *rung)
{
    struct score score = {0};
    bool ok = true;
    for (const char *const *yaml = rung_scenarios(rung, climb->arch); ok && *yaml; yaml++) {
        struct case_list list = {0};
        ok = run_scenario(climb, *yaml, &list);
        if (ok)
            add_score(&score, list.cases.items);
        case_list_deinit(&list);
        if (score.failing > 0 && !climb->failed) {
            climb->failed = *yaml;
            climb->failed_rung = rung;
        }
    }
    if (score.stops == 0)
        text_add(&climb->untried, "%s%zu", climb->untried.length ? ", " : "",
                 (size_t)(rung - ladder) + 1);
    if (ok)
        print_rung(rung, score);
    return ok;
}

static bool print_failure(const struct climb *climb, const char *yaml)
{
    const char *out = climb->options->out_path;
    struct case_list list = {0};
    bool ok = run_scenario(climb, yaml, &list) &&
              (!out || file_write(out, yaml, strlen(yaml), climb->error));
    struct text text = {0};
    if (ok) {
        text_add(&text, "\nFix first: rung %zu, %s.\n%s\n\nIts smallest scenario, %s %s:\n\n%s\n",
                 (size_t)(climb->failed_rung - ladder) + 1, climb->failed_rung->name,
                 climb->failed_rung->advice, out ? "saved as" : "to save as",
                 out ? out : "port.yaml", yaml);
        terminal_add_case(&text, list.cases.items, &(struct terminal_style){0});
    }
    print_text(&text);
    case_list_deinit(&list);
    return ok;
}

static bool explain_first_failure(const struct climb *climb)
{
    struct scenario scenario;
    struct reduction reduction = {0};
    // A failure that comes and goes cannot be reduced, but is still the first to fix.
    bool is_reduced = parse(&scenario, climb, climb->failed) &&
                      reduce(&reduction, &scenario, climb->arch, &climb->options->settings,
                             (struct symptom){0}, climb->error);
    bool ok = print_failure(climb, is_reduced ? text_string(&reduction.yaml) : climb->failed);
    reduction_deinit(&reduction);
    scenario_deinit(&scenario);
    return ok;
}

static bool climb_ladder(struct climb *climb)
{
    const struct unwinder *unwinder = climb->options->settings.unwinders.items;
    if (unwinder->is_guest && !guest_unwinder_was_built(unwinder, climb->arch, climb->error))
        return false;
    if (!unwinder_walks(unwinder, climb->arch))
        return FAIL(climb->error, "%s does not walk %s; to begin a port, add it to its `arches`",
                    unwinder->label, climb->arch->name);
    struct text text = {0};
    text_add(&text, "%s on %s", unwinder->label, climb->arch->name);
    text_pad(&text, STOPS_COLUMN);
    text_add(&text, " stops    right\n");
    print_text(&text);
    for (size_t i = 0; i < rung_count; i++)
        if (!try_rung(climb, &ladder[i]))
            return false;
    if (climb->failed)
        return explain_first_failure(climb);
    if (climb->untried.length > 0)
        return FAIL(
            climb->error,
            "no caller was judged on rung %s. A port is whole only if it climbs every rung: "
            "leave out fewer tags, or check a part of it with `run`",
            text_string(&climb->untried));
    text_add(&text, "\nNo rung fails. Next, `run` the bundled scenarios, and `fuzz`.\n");
    print_text(&text);
    return true;
}

static bool check_usage(const struct options *options, struct error *error)
{
    const struct settings *settings = &options->settings;
    return (options->paths.count == 0 || FAIL(error, "`port` takes no scenario (see --help)")) &&
           (settings->unwinders.count == 1 || FAIL(error, "`port` takes one unwinder: give -u")) &&
           ((settings->arches[0] && !settings->arches[1]) ||
            FAIL(error, "`port` needs one architecture: give --arch"));
}

enum exit_status port_command(struct options *options)
{
    struct error error;
    if (!check_usage(options, &error))
        return print_error(&error);
    struct climb climb = {.options = options, .arch = options->settings.arches[0], .error = &error};
    tokens_init(&climb.tokens, 1);
    bool ok = climb_ladder(&climb);
    tokens_deinit(&climb.tokens);
    text_deinit(&climb.untried);
    if (!ok)
        return print_error(&error);
    return climb.failed ? EXIT_UNEXPECTED : EXIT_AS_EXPECTED;
}
