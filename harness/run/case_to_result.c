#include "harness/run/case.h"

#include "harness/judge/traits.h"
#include "harness/result/json_values.h"
#include "harness/result/offsets.h"
#include "harness/run/samples.h"
#include "harness/scenario/capture.h"

/** NULL for NULL, and for "". */
static const char *copy_if_any(struct arena *arena, const char *text)
{
    return text && *text ? arena_string(arena, text) : NULL;
}

/** `names` has one, or NULL, for each bit of `set`. NULL if the set is empty. */
static const char *name_each(struct arena *arena, uint32_t set, const char *const *names,
                             size_t count)
{
    struct text words = {0};
    for (size_t i = 0; i < count; i++)
        if (set & 1U << i && names[i])
            words_add(&words, names[i]);
    const char *text = copy_if_any(arena, text_string(&words));
    text_deinit(&words);
    return text;
}

static const char *name_registers(struct arena *arena, const struct arch *arch, uint32_t set)
{
    const char *names[CALLEE_SAVED_LIMIT];
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        names[i] = arch->registers[arch->callee_saved[i]].name;
    return name_each(arena, set, names, arch->callee_saved_count);
}

/** What is lost then depends on how the unwinder groups and orders its reads. */
static bool fails_each_read(const struct scenario *scenario)
{
    for (size_t i = 0; i < scenario->edit_count; i++)
        if (scenario->edits[i].kind == EDIT_FAIL_EACH_READ)
            return true;
    return false;
}

static struct judged judged_in(const struct test_case *test, struct arena *arena)
{
    // After the first, they are the bits of truestack_reports and truestack_frame_kind.
    static const char *const reports[] = {"pc",     "sp",       "registers",     "logical_frames",
                                          "locals", "identity", "methods_alone", "bci",
                                          "slots"};
    static const char *const kinds[] = {"trampolines",   "native", "interpreted", "compiled",
                                        "native_method", "stub",   "invisible"};
    // The bits of truestack_metadata that have no name depend on how libraries were built.
    static const char *const tables[] = {"eh_frame",   "debug_frame", "windows_tables",
                                         "debug_info", NULL,          NULL,
                                         NULL,         "sframe",      "ehabi"};
    const struct declaration *declares = unwinder_declaration(test->unwinder, test->convention);
    bool hides_trampolines = declares->habits & TRUESTACK_HIDES_TRAMPOLINES;
    bool has_pcs = !(declares->reports & TRUESTACK_REPORTS_METHODS_ALONE);
    if (test->counts.stops == 0)
        return (struct judged){0};
    return (struct judged){
        .reports = name_each(arena, declares->reports << 1 | has_pcs, reports, COUNT_OF(reports)),
        .reads = name_each(arena, declares->reads, tables, COUNT_OF(tables)),
        .hides = name_each(arena, declares->hides << 1 | hides_trampolines, kinds, COUNT_OF(kinds)),
        .without =
            test->counts.left_out ? copy_if_any(arena, text_string(&test->tags_left_out)) : NULL,
        .loses = fails_each_read(test->scenario)
                     ? NULL
                     : name_registers(arena, test->convention, test->counts.registers.ever_lost),
    };
}

static void add_option(struct text *text, const char *option, const char *value)
{
    text_add(text, " %s ", option);
    text_add_shell_word(text, value);
}

/** Begins a command that has this case's program and unwinder. */
static void add_command(struct text *text, const struct test_case *test, const char *command)
{
    const struct settings *settings = test->settings;
    text_add_shell_word(text, settings->command);
    text_add(text, " %s %s", command, test->scenario->path[0] == '-' ? "./" : "");
    text_add_shell_word(text, test->scenario->path);
    if (settings->call.function.text)
        add_option(text, "--call", settings->call.function.text);
    if (settings->call.list)
        add_option(text, "--args", settings->call.list);
    add_option(text, "-u", test->unwinder->label);
    if (test->arch)
        add_option(text, "--arch", test->arch->name);
    patience_add_option(text, &test->unwinder->patience);
    if (settings->level != LEVEL_COUNT)
        add_option(text, "--expect", level_names[settings->level]);
    if (settings->instruction_limit != DEFAULT_INSTRUCTION_LIMIT)
        text_add(text, " --max-instructions %lu", settings->instruction_limit);
}

static void add_threads(struct text *text, const struct settings *settings)
{
    for (size_t i = 0; i < settings->threads.count; i++)
        add_option(text, "--thread", settings->threads.items[i].text);
}

static void add_choice_of_stops(struct text *text, const struct settings *settings)
{
    for (size_t i = 0; i < settings->stops.count; i++)
        add_option(text, "--stop", settings->stops.items[i].text);
    if (settings->from.text)
        add_option(text, "--from", settings->from.text);
    for (size_t i = 0; i < settings->modules.count; i++)
        add_option(text, "--module", settings->modules.items[i]);
}

static void add_replay(struct text *text, const struct test_case *test,
                       const struct finding *finding)
{
    const struct settings *settings = test->settings;
    add_command(text, test, "run");
    if (finding->thread_number && finding->replay_stop_count == 1)
        text_add(text, " --thread %u", finding->thread_number);
    for (size_t i = 0; i < finding->replay_stop_count; i++)
        text_add(text, " --stop %s", finding->replay_stops[i].text);
    if (finding->replay_stop_count > 0)
        return;
    // No shorter history reproduces it, so repeat this run up to the stop.
    add_choice_of_stops(text, settings);
    add_threads(text, settings);
    if (settings->without.length)
        add_option(text, "--without", text_string(&settings->without));
    text_add(text, " --max-stops %zu", finding->ordinal + 1);
    // Another finding might be the example of its group.
    if (finding != test->findings.items[0])
        text_add(text, " -v");
}

/** Ends a command with what makes the guest run as it did. */
static void add_launch(struct text *text, const struct test_case *test)
{
    const struct unwinder *with_agent = unwinder_with_agent(test->scenario, test->settings);
    if (with_agent && with_agent != test->unwinder)
        add_option(text, "-u", with_agent->label);
    launch_spec_add_options(text, &test->settings->launch);
    launch_spec_add_args(text, &test->settings->launch);
}

static const char *code_of(const struct finding *finding, struct arena *arena)
{
    return finding->mnemonic_hash ? arena_format(arena, "%08x", finding->mnemonic_hash) : NULL;
}

static const char *traits_of(const struct test_case *test, const struct finding *finding,
                             struct arena *arena)
{
    struct text words = {0};
    text_add(&words, "%s", finding->function_traits);
    for (size_t i = 0; i < TRAIT_COUNT; i++)
        if (finding->traits & 1U << i)
            words_add(&words, trait_names[i]);
    if (test->scenario->edit_count > 0)
        words_add(&words, "damage");
    if (test->scenario->windows_are_live)
        words_add(&words, "live_windows");
    const char *traits = copy_if_any(arena, text_string(&words));
    text_deinit(&words);
    return traits;
}

static struct finding_result finding_to_result(const struct test_case *test,
                                               const struct finding *finding, struct arena *arena)
{
    const struct known *known = case_known_entry(test, finding);
    struct text replay = {0};
    add_replay(&replay, test, finding);
    add_launch(&replay, test);
    struct finding_result result = {
        .function = arena_string(arena, finding->function.text),
        .kind = kind_of_finding(finding),
        .first_offset = finding->first_offset,
        .last_offset = finding->last_offset,
        .stops = finding->stops,
        .pcs = finding->pcs,
        .is_known = known,
        .replay = arena_string(arena, text_string(&replay)),
        .explanation = arena_format(arena, "%s%s", finding->explanation,
                                    finding->needs_idleness
                                        ? "   `honest` allows giving up, but not at every stop.\n"
                                        : ""),
        .name = strcmp(finding->label.text, finding->function.text) != 0
                    ? arena_string(arena, finding->label.text)
                    : NULL,
        .crash_site = copy_if_any(arena, finding->crash_site.text),
        .traits = traits_of(test, finding, arena),
        .offsets = offsets_of(arena, finding, test->counts.path),
        .code = code_of(finding, arena),
        .registers = name_registers(arena, test->convention, finding->registers),
        .why = known ? copy_if_any(arena, known->why) : NULL,
        .side_by_side = copy_if_any(arena, finding->side_by_side),
        .thread = copy_if_any(arena, finding->thread.text),
        .method = copy_if_any(arena, finding->method.text),
        .bci = finding->bci,
    };
    for (size_t i = 0; i < finding->replay_stop_count; i++)
        result.replay_stops[i] = arena_string(arena, finding->replay_stops[i].text);
    text_deinit(&replay);
    return result;
}

static void add_findings(struct case_result *result, const struct test_case *test,
                         struct arena *arena)
{
    const struct scenario *scenario = test->scenario;
    result->finding_count = test->findings.count;
    result->findings = arena_allocate(arena, result->finding_count, sizeof *result->findings);
    for (size_t i = 0; i < result->finding_count; i++)
        result->findings[i] = finding_to_result(test, test->findings.items[i], arena);
    result->excused_count = test->excused.count;
    result->excused = arena_allocate(arena, result->excused_count, sizeof *result->excused);
    for (size_t i = 0; i < result->excused_count; i++) {
        const struct finding *finding = test->excused.items[i];
        result->excused[i] =
            (struct excused_finding){arena_string(arena, finding->function.text),
                                     code_of(finding, arena), kind_of_finding(finding)};
    }
    result->missed = arena_allocate(arena, scenario->known_count, sizeof *result->missed);
    for (size_t i = 0; i < scenario->known_count; i++) {
        const struct known *known = &scenario->known[i];
        if (case_misses(test, known))
            result->missed[result->missed_count++] =
                (struct missed_finding){arena_string(arena, known->function), NULL,
                                        known->place.line, known->diagnosis, known->distance};
    }
}

static const char *listing_of(const struct test_case *test, struct arena *arena)
{
    json_t *listing = samples_to_json(test);
    struct text show = {0};
    struct text stops = {0};
    struct text launch = {0};
    add_command(&show, test, "show");
    add_threads(&show, test->settings);
    add_choice_of_stops(&stops, test->settings);
    add_launch(&launch, test);
    json_object_set_new(listing, "show", json_text(text_string(&show)));
    json_object_set_new(listing, "stops", json_text(text_string(&stops)));
    json_object_set_new(listing, "launch", json_text(text_string(&launch)));
    text_deinit(&show);
    text_deinit(&stops);
    text_deinit(&launch);
    const char *text = json_compact(arena, listing);
    json_decref(listing);
    return text;
}

struct case_result case_to_result(const struct test_case *test, struct arena *arena)
{
    const struct scenario *scenario = test->scenario;
    struct case_result result = {
        .scenario = arena_string(arena, scenario->path),
        .arch = test->arch ? test->arch->name : NULL,
        .unwinder = arena_string(arena, test->unwinder->label),
        .version = copy_if_any(arena, test->unwinder->declares.version),
        .reason = copy_if_any(arena, test->wrong_frames),
        .is_partial = case_is_partial(test),
        .judged_frames =
            scenario->core && scenario->core->end != END_ROOT ? scenario->core->frame_count : 0,
        .counts = test->counts,
        .judged = judged_in(test, arena),
        .leaves_out_repeats = test->novelty,
        .repeats = test->novelty ? test->novelty->repeats : 0,
        .has_too_many_to_remember = test->novelty && test->novelty->is_full,
        .listing = test->settings->keeps_samples ? listing_of(test, arena) : NULL,
    };
    if (test->has_error) {
        const struct error *error = &test->error;
        result.status = error->kind == ERROR_UNSUPPORTED ? STATUS_UNSUPPORTED : STATUS_ERROR;
        result.reason = arena_string(arena, error->message);
        result.where = arena_string(arena, *error->where ? error->where : scenario->path);
        result.is_harness_fault = error->kind == ERROR_HARNESS;
    }
    add_findings(&result, test, arena);
    case_result_conclude(&result);
    return result;
}
