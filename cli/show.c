#include "cli/commands.h"

#include "harness/explain/explain.h"
#include "harness/explain/frame_list.h"
#include "harness/explain/listing.h"
#include "harness/explain/reads.h"
#include "harness/explain/slots.h"
#include "harness/judge/walk_result.h"
#include "harness/run/answer_set.h"
#include "support/file.h"

#include <stdlib.h>
#include <unistd.h>

struct show {
    const struct options *options;
    struct loaded_scenario loaded;
    struct text text;
    /** The one that is walking. */
    const struct unwinder *unwinder;
    /** An unwinder walks each stop after those before it, as in a run. */
    bool keeps_history;
    bool has_shown;
    /** How many stops it walks only to be as it was at the one that is shown. */
    size_t unshown_count;
    int output;
    enum exit_status status;
};

/** NULL unless the format that was asked for is a runtime's, and can be had. */
static const struct runtime_format *runtime_format(const struct show *show)
{
    const char *name = show->options->format_name;
    return name ? runtime_format_by_name(show->loaded.image.runtime, name) : NULL;
}

/** The same for an answer. A runtime's form of a built-in format suits any guest's. */
static const struct runtime_format *answer_format(const struct show *show)
{
    const struct runtime_format *own = runtime_format(show);
    for (size_t i = 0; !own && show->options->format == FORMAT_SLOTS && runtimes[i]; i++)
        own = runtime_format_by_name(runtimes[i], show->options->format_name);
    return own;
}

static void add_excuse(struct text *text, const struct walk_result *judged)
{
    if (judged->is_excused)
        text_add(text, ", which is excused: the toolchain left no table for #%zu, in %s",
                 judged->excused.culprit.frame, toolchain_part_names[judged->excused_in]);
    else if (judged->is_outside_body && judged->verdict_outside_body != VERDICT_EXACT)
        text_add(text, ", which is set aside: EHABI describes no prologue or epilogue");
    else if (judged->judgement.verdict != VERDICT_EXACT)
        text_add(text, ", which the damage excuses");
}

/** Runs in the worker, where standard output is the unwinder's to print to. */
static void answered(void *context, const struct stop *stop, const struct answer *answer)
{
    struct show *show = context;
    if (stop->ordinal < show->unshown_count)
        return;
    struct text text = {0};
    struct truth spare = {0};
    struct walk_result judged;
    struct judge_input given =
        judge_input_of(&show->loaded.code_index, show->unwinder, stop, answer);
    const struct judge_input *input = &judged.input;
    bool wants_all = show->options->settings.level == LEVEL_FULL;
    judge_walk(&judged, &given, wants_all ? LEVEL_FULL : LEVEL_EXACT, &spare);
    text_add(&text, "%s: %s", show->unwinder->label, verdict_names[judged.judgement.verdict]);
    size_t row_count = input->truth->frames.count;
    if (snapshot_is_open_ended(&stop->snapshot) && judged.judgement.verdict == VERDICT_EXACT) {
        text_add(&text, " as far as #%zu; the rest is not judged", row_count - 1);
        row_count = answer->frame_count > row_count ? answer->frame_count : row_count;
    }
    uint64_t anchor = snapshot_sp(&stop->snapshot);
    const struct runtime_format *own = answer_format(show);
    if (own && (own->list || judged.cause_count == 0)) {
        text_add(&text, "\n");
    } else if (judged.cause_count > 0) {
        for (size_t i = 0; i < judged.cause_count; i++) {
            const struct cause *cause = &judged.causes[i];
            text_add(&text, "%s, %s\n", i ? "   Also" : "",
                     diagnosis_text(cause->diagnosis, cause->distance).text);
            explain(&text, input, cause, anchor);
        }
    } else {
        add_excuse(&text, &judged);
        text_add(&text, "\n");
        list_frames(&text, input, 0, row_count + 1, anchor);
        if (answer->ending == TRUESTACK_GAVE_UP && answer->reason[0])
            text_add(&text, "   It gave up: %s.\n", answer->reason);
    }
    if (answer->own_frames[0])
        text_add(&text, "   its own frames, which came first and are dropped: %s\n",
                 answer->own_frames);
    if (own)
        list_frames_as(own, &text, input);
    if (!runtime_format(show)) {
        text_add(&text, "   its reads, where S is the sp of #0:\n");
        list_reads(&text, input, anchor);
    }
    write_fully(show->output, text.bytes, text.length);
    text_deinit(&text);
    truth_deinit(&spare);
}

static void ask_unwinders(struct show *show, struct trace *trace, const size_t *steps, size_t count)
{
    const struct settings *settings = &show->options->settings;
    struct answer_set answers = {.loaded = &show->loaded,
                                 .trace = trace,
                                 .listener = {NULL, answered, show},
                                 .keep_output = true,
                                 .in_foreground = show->options->in_foreground};
    show->output = dup(STDOUT_FILENO);
    for (size_t i = 0; i < settings->unwinders.count; i++) {
        struct error error;
        show->unwinder = &settings->unwinders.items[i];
        if (!answer_set_ask(&answers, show->unwinder, steps, count, &error))
            show->status = print_error(&error);
    }
    close(show->output);
    if (answers.workers.count > 1 && answer_set_is_possible(&show->loaded)) {
        text_add(&show->text, "side by side:\n");
        answer_set_describe(&show->text, &answers, steps[count - 1], 0, SIZE_MAX, 0);
        print_text(&show->text);
    }
    answer_set_deinit(&answers);
}

static void show_stop(struct show *show, struct trace *trace, size_t step)
{
    const struct options *options = show->options;
    struct declaration plain = {.reports = TRUESTACK_REPORTS_SP};
    // So that the code is listed with the rules that it would follow.
    if (options->format == FORMAT_CODE && options->settings.unwinders.count == 1)
        plain.reads = options->settings.unwinders.items->declares.reads;
    struct snapshot snapshot;
    struct truth truth = {0};
    trace_seek(trace, step, &snapshot);
    truth_collect(&truth, &snapshot, CHAIN_OF_CALLS);
    struct judge_input input = {&show->loaded.code_index, &plain, &snapshot, &truth,
                                .answer = NULL};
    struct error error;
    bool ok = true;

    const struct runtime_format *own = runtime_format(show);
    if (own ? !own->print : options->format != FORMAT_COUNT)
        text_add(&show->text, "%s  %s  %s%s%s\n", show->loaded.scenario->path, snapshot.arch->name,
                 selection_name_step(snapshot.image, &trace->steps[step]).text,
                 snapshot.thread ? "  thread " : "",
                 snapshot.thread ? thread_label(snapshot.thread).text : "");
    if (own && own->print) {
        ok = own->print(&show->text, &snapshot, &truth, &error);
    } else if (own) {
        list_frames_as(own, &show->text, &input);
    } else if (options->format == FORMAT_COUNT) {
        ok = FAIL(&error, "'%s' is the format of a runtime that has no frames in this program",
                  options->format_name);
    } else if (options->format == FORMAT_CODE) {
        list_code(&show->text, &input, 0, SIZE_MAX, SIZE_MAX);
    } else if (options->format == FORMAT_SLOTS) {
        ok = list_slots(&show->text, &input, &error);
    } else {
        list_frames(&show->text, &input, 0, truth.frames.count, snapshot_sp(&snapshot));
        text_add(&show->text, "registers:\n");
        list_registers(&show->text, &input);
    }
    if (snapshot.provenance)
        text_add(&show->text, "%s\n", snapshot.provenance->vouchers);
    print_text(&show->text);
    if (!ok)
        show->status = print_error(&error);

    truth_deinit(&truth);
}

/** In the foreground the unwinder stays open, since a replay may need an earlier walk's cache. */
static void consume(void *context, struct trace *trace)
{
    struct show *show = context;
    const char *only = show->options->only_stop;
    bool walks_at_the_end = show->options->in_foreground && !only;
    VECTOR(size_t) steps = {0};
    for (size_t i = 0; i < trace->count; i++) {
        if (!trace->steps[i].is_stop)
            continue;
        *VECTOR_ADD(&steps) = i;
        if (only &&
            strcmp(only, selection_name_step(&show->loaded.image, &trace->steps[i]).text) != 0)
            continue;
        show_stop(show, trace, i);
        show->has_shown = true;
        if (walks_at_the_end)
            continue;
        show->unshown_count = show->keeps_history ? steps.count - 1 : 0;
        ask_unwinders(show, trace, steps.items + steps.count - 1 - show->unshown_count,
                      show->unshown_count + 1);
    }
    if (only && show->has_shown)
        show->loaded.selection.max_stops = show->loaded.selection.chosen;
    if (walks_at_the_end && steps.count > 0)
        ask_unwinders(show, trace, steps.items, steps.count);
    free(steps.items);
}

static bool all_walk(const struct settings *settings, const struct loaded_scenario *loaded,
                     struct error *error)
{
    struct error reason;
    for (size_t i = 0; i < settings->unwinders.count; i++)
        if (!loaded_scenario_suits(loaded, &settings->unwinders.items[i], &reason))
            return FAIL(error, "%s cannot be used here: %.900s", settings->unwinders.items[i].label,
                        reason.message);
    return true;
}

static bool names_single_visits(const struct settings *settings)
{
    for (size_t i = 0; i < settings->stops.count; i++)
        if (settings->stops.items[i].kind != STOP_POINT || !settings->stops.items[i].first.visit)
            return false;
    return settings->stops.count > 0;
}

enum exit_status show_command(struct options *options)
{
    struct settings *settings = &options->settings;
    struct error error;
    if (options->paths.count != 1) {
        (void)FAIL(&error, "`show` needs one scenario or program (see --help)");
        return print_error(&error);
    }
    if (options->in_foreground && settings->unwinders.count != 1) {
        (void)FAIL(&error, "--foreground takes one unwinder");
        return print_error(&error);
    }
    bool is_replay = names_single_visits(settings);
    if (settings->max_stops == 0 && !options->only_stop)
        settings->max_stops = (options->in_foreground || is_replay) && settings->stops.count
                                  ? settings->stops.count
                                  : 1;

    struct show show = {.options = options, .keeps_history = is_replay || options->only_stop};
    struct scenario scenario;
    const struct arch *arch = NULL;
    bool ok = read_scenario_or_program(&scenario, options->paths.items[0], &error) &&
              choose_arch(&scenario, settings, &arch, &error) &&
              loaded_scenario_init(&show.loaded, &scenario, arch, settings, &error) &&
              all_walk(settings, &show.loaded, &error) &&
              loaded_scenario_record(&show.loaded, consume, &show, &error);
    if (ok && options->only_stop && !show.has_shown)
        ok = FAIL(&error, "no stop is called '%s'; name it as a replay does", options->only_stop);
    loaded_scenario_deinit(&show.loaded);
    scenario_deinit(&scenario);
    return ok ? show.status : print_error(&error);
}
