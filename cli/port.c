/* `truestack port`. */
#include "cli/commands.h"

#include "cli/compiled_rung.h"
#include "emulated/synth/table_writer.h"
#include "fuzz/reduce/reduce.h"
#include "harness/baseline/baseline.h"
#include "harness/host/guest_unwinder.h"
#include "harness/report/terminal.h"
#include "harness/run/job.h"
#include "harness/run/ladder.h"
#include "support/file.h"
#include "support/words.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    STOPS_COLUMN = 32
};

struct port_run {
    const struct options *options;
    const struct arch *arch;
    struct tokens tokens;
    struct error *error;
    /** Those that suit the unwinder. */
    VECTOR(struct rung) rungs;
    /** The numbers of the rungs on which nothing could be judged, as a list for people. */
    struct text untried;
    /** Empty if there is none. */
    struct baseline baseline;
    /** One for each scenario that has been run, in the ladder's order. */
    struct case_list list;
    size_t scored_count;
    /** How many findings the baseline has accounted for. */
    size_t known_count;
    /** The first scenario with a new finding, its rung and its case. NULL if none has one. */
    const char *failed;
    const struct rung *failed_rung;
    size_t failed_case;
    /** The cases that differ from the baseline in another way, as `run` prints them. */
    struct text differences;
};

struct score {
    uint64_t stops;
    uint64_t failing;
    /** Of its findings, how many the baseline accounts for, and whether any is left. */
    size_t known;
    bool fails;
    uint64_t left_out;
    /** Why a scenario could not be tried with this unwinder, or "". */
    char refusal[sizeof((struct error *)NULL)->message];
};

static bool parse(struct scenario *scenario, const struct port_run *port, const char *yaml)
{
    const char *path = port->options->out_path ? port->options->out_path : "port.yaml";
    return scenario_parse(scenario, path, (const uint8_t *)yaml, strlen(yaml), port->error);
}

/** Adds one case to `list`. */
static bool run_scenario(const struct port_run *port, const char *yaml, struct case_list *list)
{
    struct scenario scenario;
    _Atomic uint64_t progress = 0;
    struct job job = {.settings = &port->options->settings,
                      .scenario = &scenario,
                      .arch = port->arch,
                      .tokens = &port->tokens,
                      .progress = &progress};
    bool ok = parse(&scenario, port, yaml) && job_run_alone(&job, list, port->error);
    scenario_deinit(&scenario);
    if (!ok || list->cases.items[list->cases.count - 1].status != STATUS_ERROR)
        return ok;
    *port->error = case_result_error(&list->cases.items[list->cases.count - 1]);
    *port->error->where = '\0';
    return false;
}

/** What a baseline calls it, such as "port::leaf-frames/1". Rungs may be added before it. */
static const char *name_of(struct arena *arena, const struct rung *rung, size_t index)
{
    char *words = arena_string(arena, rung->name);
    for (char *letter = words; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? *letter : '-';
    return arena_format(arena, "port::%s/%zu", words, index + 1);
}

static bool run_rung(struct port_run *port, const struct rung *rung)
{
    struct case_list *list = &port->list;
    const char *const *scenarios = rung_scenarios(rung, port->arch);
    for (size_t i = 0; scenarios[i]; i++) {
        if (!run_scenario(port, scenarios[i], list))
            return false;
        struct case_result *result = &list->cases.items[list->cases.count - 1];
        result->scenario = name_of(&list->arena, rung, i);
        // The ladder's own `known` says what an unwinder may do, not what it must.
        result->missed_count = 0;
        case_result_conclude(result);
    }
    return true;
}

static size_t count_new_findings(const struct case_result *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->finding_count; i++)
        count += !result->findings[i].is_known;
    return count;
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

static void print_rung(const struct port_run *port, const struct rung *rung, struct score score)
{
    struct text text = {0};
    text_add(&text, "%3zu  %s", (size_t)(rung - port->rungs.items) + 1, rung->name);
    text_pad(&text, STOPS_COLUMN);
    text_add(&text, "%6lu", score.stops);
    if (score.stops > 0) {
        terminal_add_share(&text, score.stops - score.failing, score.stops);
        text_add(&text, "  %s", score.fails ? "FAIL" : score.known ? "xfail" : "pass");
    } else {
        text_add(&text, "           NOT TRIED");
    }
    if (score.known > 0)
        text_add(&text, "  (%zu known)", score.known);
    if (score.left_out > 0)
        text_add(&text, "  (%lu left out by tag)", score.left_out);
    if (*score.refusal)
        text_add(&text, "  (%s: %s)", score.stops ? "partly unsupported" : "unsupported",
                 score.refusal);
    text_add(&text, "\n");
    print_text(&text);
}

static void score_rung(struct port_run *port, const struct rung *rung)
{
    struct score score = {0};
    for (const char *const *yaml = rung_scenarios(rung, port->arch); *yaml; yaml++) {
        size_t index = port->scored_count++;
        struct case_result *result = &port->list.cases.items[index];
        add_score(&score, result);
        size_t before = count_new_findings(result);
        if (port->options->baseline_path)
            baseline_apply(&port->baseline, &port->options->settings, result, &port->list.arena);
        size_t left = count_new_findings(result);
        bool fails = left > 0 || result->counts.abandoned > 0;
        score.known += before > left ? before - left : 0;
        score.fails |= fails || result->regression;
        if (fails && !port->failed) {
            port->failed = *yaml;
            port->failed_rung = rung;
            port->failed_case = index;
        } else if (!fails && (result->regression || result->missed_count > 0)) {
            terminal_add_case(&port->differences, result, &(struct terminal_style){0});
        }
    }
    port->known_count += score.known;
    if (score.stops == 0)
        text_add(&port->untried, "%s%zu", port->untried.length ? ", " : "",
                 (size_t)(rung - port->rungs.items) + 1);
    print_rung(port, rung, score);
}

/** `what` is what to call the scenario. */
static bool print_failure(const struct port_run *port, const char *what, const char *yaml,
                          const struct case_result *result)
{
    const char *out = port->options->out_path;
    if (out && !file_write(out, yaml, strlen(yaml), port->error))
        return false;
    struct text text = {0};
    text_add(&text, "\nFix first: rung %zu, %s.\n%s\n\nIts %s, %s %s:\n\n%s\n",
             (size_t)(port->failed_rung - port->rungs.items) + 1, port->failed_rung->name,
             port->failed_rung->advice, what, out ? "saved as" : "to save as",
             out ? out : "port.yaml", yaml);
    terminal_add_case(&text, result, &(struct terminal_style){0});
    print_text(&text);
    return true;
}

/** Its `about` has the form that lets a later --out replace the file. */
static bool explain_unreduced(struct port_run *port)
{
    const struct case_result *result = &port->list.cases.items[port->failed_case];
    const char *yaml = port->failed;
    for (size_t i = 0; i < result->finding_count && yaml == port->failed; i++) {
        struct finding_kind kind = result->findings[i].kind;
        if (!result->findings[i].is_known)
            yaml = arena_format(&port->list.arena,
                                "about: With this unwinder the verdict is %s (%s; blame %s).\n%s",
                                verdict_names[kind.verdict],
                                diagnosis_text(kind.diagnosis, kind.distance).text,
                                blame_names[kind.blame], yaml);
    }
    return print_failure(port, "scenario", yaml, result);
}

static bool explain_first_failure(struct port_run *port)
{
    // Reducing could lead from a new fault to a known one.
    if (port->known_count > 0)
        return explain_unreduced(port);
    struct scenario scenario;
    struct reduction reduction = {0};
    struct case_list list = {0};
    // A failure that comes and goes cannot be reduced, but is still the first to fix.
    bool is_reduced = parse(&scenario, port, port->failed) &&
                      reduce(&reduction, &scenario, port->arch, &port->options->settings,
                             (struct symptom){0}, NULL, port->error);
    const char *yaml = text_string(&reduction.yaml);
    bool ok = is_reduced ? run_scenario(port, yaml, &list) &&
                               print_failure(port, "smallest scenario", yaml, list.cases.items)
                         : explain_unreduced(port);
    case_list_deinit(&list);
    reduction_deinit(&reduction);
    scenario_deinit(&scenario);
    return ok;
}

/** Runs every rung. The cases are then held to the new file, as the next run's will be. */
static bool update_baseline(struct port_run *port)
{
    const char *path = port->options->baseline_path;
    struct baseline_changes changes;
    for (size_t i = 0; i < port->rungs.count; i++)
        if (!run_rung(port, &port->rungs.items[i]))
            return false;
    if (!baseline_update(path, &port->options->settings, &port->list, &changes, port->error))
        return false;
    struct text text = {0};
    baseline_add_changes(&text, path, changes);
    print_text(&text);
    baseline_deinit(&port->baseline);
    return baseline_read(&port->baseline, path, true, port->error);
}

static bool add_compiled_rung(struct port_run *port, const struct declaration *declares)
{
    struct rung rung;
    if (!compiled_rung(&rung, port->arch, declares, &port->list.arena, port->error))
        return false;
    if (rung.scenarios[0]) {
        *VECTOR_ADD(&port->rungs) = rung;
        return true;
    }
    struct text text = {0};
    text_add(&text, "NOT RUN: the rung '%s', as truestack was built with no compiler for %s\n",
             rung.name, port->arch->name);
    print_text(&text);
    return true;
}

static bool choose_rungs(struct port_run *port, const struct declaration *declares)
{
    bool takes_win64 = declares->reads & TRUESTACK_READS_WINDOWS_TABLES && port->arch->win64 &&
                       !words_include(text_string(&port->options->settings.without), "win64");
    bool takes_others = !takes_win64 || declares->reads != TRUESTACK_READS_WINDOWS_TABLES;
    for (size_t i = 0; takes_others && i < rung_count; i++)
        *VECTOR_ADD(&port->rungs) = ladder[i];
    if (takes_others && !add_compiled_rung(port, declares))
        return false;
    for (const struct format_rung *each = format_ladder; each->writer; each++)
        if (declares->reads & each->writer->reads && each->writer->suits(port->arch))
            *VECTOR_ADD(&port->rungs) = each->rung;
    for (size_t i = 0; takes_win64 && i < win64_rung_count; i++)
        *VECTOR_ADD(&port->rungs) = win64_ladder[i];
    return true;
}

static bool try_ladder(struct port_run *port)
{
    const struct unwinder *unwinder = port->options->settings.unwinders.items;
    if (unwinder->is_guest && !guest_unwinder_was_built(unwinder, port->arch, port->error))
        return false;
    if (!unwinder_walks(unwinder, port->arch))
        return FAIL(port->error, "%s does not walk %s; to begin a port, add it to its `arches`",
                    unwinder->label, port->arch->name);
    if (!choose_rungs(port, unwinder_declaration(unwinder, port->arch)))
        return false;
    const struct options *options = port->options;
    if ((options->baseline_path && !baseline_read(&port->baseline, options->baseline_path,
                                                  options->updates_baseline, port->error)) ||
        (options->updates_baseline && !update_baseline(port)))
        return false;
    struct text text = {0};
    text_add(&text, "%s on %s", unwinder->label, port->arch->name);
    text_pad(&text, STOPS_COLUMN);
    text_add(&text, " stops    right\n");
    print_text(&text);
    for (size_t i = 0; i < port->rungs.count; i++) {
        if (!options->updates_baseline && !run_rung(port, &port->rungs.items[i]))
            return false;
        score_rung(port, &port->rungs.items[i]);
    }
    if (port->differences.length > 0)
        text_add(&text, "\n%s", text_string(&port->differences));
    baseline_add_notes(&text, &port->baseline, &options->settings);
    print_text(&text);
    if (port->failed)
        return explain_first_failure(port);
    if (port->differences.length > 0)
        return true;
    if (port->untried.length > 0)
        return FAIL(
            port->error,
            "no caller was judged on rung %s. A port is whole only if it climbs every rung: "
            "leave out fewer tags, or check a part of it with `run`",
            text_string(&port->untried));
    text_add(&text, "\nNo rung fails");
    if (port->known_count > 0)
        text_add(&text, ", but for %zu known", port->known_count);
    text_add(&text, ". Next, `run` the bundled scenarios, and `fuzz`.\n");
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
    struct port_run port = {
        .options = options, .arch = options->settings.arches[0], .error = &error};
    tokens_init(&port.tokens, 1);
    bool ok = try_ladder(&port);
    bool is_unexpected = port.failed || port.differences.length > 0;
    tokens_deinit(&port.tokens);
    free(port.rungs.items);
    text_deinit(&port.differences);
    case_list_deinit(&port.list);
    baseline_deinit(&port.baseline);
    text_deinit(&port.untried);
    if (!ok)
        return print_error(&error);
    return is_unexpected ? EXIT_UNEXPECTED : EXIT_AS_EXPECTED;
}
