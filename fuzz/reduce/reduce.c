#include "fuzz/reduce/reduce.h"

#include "fuzz/reduce/candidate.h"
#include "fuzz/reduce/stored_core.h"
#include "harness/scenario/writer.h"
#include "support/map.h"
#include "support/random.h"

#include <string.h>

enum {
    /** The first search walks this many stops, then this many times more, and so on. */
    SEARCH_GROWTH = 8,
    /** A candidate with more stops is not worth its time, and may be in an endless loop. */
    STOP_LIMIT = 20000,
    SYNTHESISED_INSTRUCTION_LIMIT = 20000000,
    /** Past any of these, the best so far is the result. */
    TRY_LIMIT = 2000,
    HANG_LIMIT = 40,
    WRITTEN_BYTES_LIMIT = 256 << 20,
    /** In microseconds: what passes for a hang in a candidate, until the result is checked. */
    HASTY_TIME_LIMIT = 100000,
    /** Enough hangs to show the symptom. */
    RETRIES_PER_PROBE = 2,
};

/** It has no folder, so the path of a program is left as it is. */
#define CANDIDATE_PATH "reduced.yaml"

struct reducer {
    struct reduction *reduction;
    struct prober prober;
    /** As read from `reduction->yaml`. */
    struct scenario best;
    struct probe_result probed;
    /** By the hash of their text. */
    struct map seen;
    size_t written_bytes;
    size_t hangs;
};

/** Those that drop the most come first. */
static move *const shrinking_moves[] = {
    drop_surroundings,
    keep_only_suspects,
    drop_dialect_word,
    weaken_dialect,
    drop_win64_dialect_word,
    drop_table_word,
    make_all_plain,
    drop_unreachable,
    drop_edit,
    drop_functions,
    simplify_signal,
    drop_feature_everywhere,
    start_from_function,
    drop_call,
    drop_feature,
    simplify_edit,
    simplify_module,
    simplify_stack,
    shrink_number,
    unroll_recursion,
    drop_rule_bytes,
    drop_assembly_lines,
    simplify_methods,
    shrink_argument,
};

static bool probe(const struct reducer *reducer, const struct scenario *scenario,
                  struct probe_result *probed, struct error *error)
{
    return reducer->prober.probe(&reducer->prober, scenario, probed, error);
}

static bool is_hang(const struct probe_result *probed)
{
    return strcmp(probed->symptom.verdict, verdict_names[VERDICT_HANG]) == 0;
}

/** Only a clock catches such a hang, so each one takes a while. */
static bool is_slow(const struct probe_result *probed)
{
    return strcmp(probed->symptom.diagnosis, diagnosis_names[DIAGNOSIS_RUNAWAY]) == 0;
}

static bool is_new(struct reducer *reducer, const struct text *yaml)
{
    return map_add_key(&reducer->seen, mix_text(0, yaml->bytes, yaml->length));
}

/** Takes over both, and gives back what they replace. */
static void swap_best(struct reducer *reducer, struct scenario *scenario, struct text *yaml)
{
    struct scenario old = reducer->best;
    struct text old_yaml = reducer->reduction->yaml;
    reducer->best = *scenario;
    reducer->reduction->yaml = *yaml;
    *scenario = old;
    *yaml = old_yaml;
}

static bool read_back(struct scenario *scenario, const struct text *yaml, struct error *error)
{
    return scenario_parse(scenario, CANDIDATE_PATH, (const uint8_t *)yaml->bytes, yaml->length,
                          error);
}

/** What is judged is the text, so the result is sure to fail when it is run. */
static bool try_candidate(struct reducer *reducer, struct candidate *candidate)
{
    struct text yaml = {0};
    struct scenario reread = {0};
    struct probe_result probed;
    struct error error;
    candidate_tidy(candidate);
    bool is_kept = scenario_write(&yaml, &candidate->scenario, &error) && is_new(reducer, &yaml) &&
                   read_back(&reread, &yaml, &error);
    reducer->written_bytes += yaml.length;
    reducer->reduction->tries += is_kept;
    if (is_slow(&reducer->probed))
        patience_set_retries(&reducer->prober.settings.unwinders.items->patience,
                             RETRIES_PER_PROBE);
    is_kept = is_kept && probe(reducer, &reread, &probed, &error) && !probed.was_cut;
    if (is_kept) {
        reducer->probed = probed;
        reducer->hangs += is_slow(&probed);
        swap_best(reducer, &reread, &yaml);
    }
    scenario_deinit(&reread);
    text_deinit(&yaml);
    return is_kept;
}

enum attempt {
    ATTEMPT_KEPT,
    ATTEMPT_REJECTED,
    ATTEMPT_NONE_LEFT,
};

static enum attempt attempt(struct reducer *reducer, move *change, size_t n)
{
    struct candidate candidate;
    candidate_init(&candidate, &reducer->best, &reducer->probed);
    enum attempt result = ATTEMPT_NONE_LEFT;
    if (change(&candidate, n))
        result = try_candidate(reducer, &candidate) ? ATTEMPT_KEPT : ATTEMPT_REJECTED;
    candidate_deinit(&candidate);
    return result;
}

static bool is_spent(const struct reducer *reducer)
{
    return reducer->reduction->tries >= TRY_LIMIT || reducer->hangs >= HANG_LIMIT ||
           reducer->written_bytes >= WRITTEN_BYTES_LIMIT ||
           deadline_has_passed(reducer->prober.deadline);
}

static bool keep_all(struct reducer *reducer, move *change)
{
    bool any = false;
    enum attempt result = ATTEMPT_KEPT;
    // After a change is kept, the same number may stand for a new one.
    for (size_t n = 0; result != ATTEMPT_NONE_LEFT && !is_spent(reducer);) {
        result = attempt(reducer, change, n);
        any |= result == ATTEMPT_KEPT;
        n += result == ATTEMPT_REJECTED;
    }
    return any;
}

static bool keep_first(struct reducer *reducer, move *change)
{
    enum attempt result = ATTEMPT_REJECTED;
    for (size_t n = 0; result == ATTEMPT_REJECTED; n++)
        result = attempt(reducer, change, n);
    return result == ATTEMPT_KEPT;
}

static void shrink(struct reducer *reducer)
{
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = false;
        for (size_t i = 0; i < COUNT_OF(shrinking_moves); i++)
            has_shrunk |= keep_all(reducer, shrinking_moves[i]);
    }
}

/** Walks ever more stops, so that a long run, or one with many hangs, need not be seen through. */
static bool find_first(struct reducer *reducer, const struct scenario *scenario,
                       struct error *error)
{
    struct prober *prober = &reducer->prober;
    const char *verdict = prober->wanted.verdict;
    bool may_hang = !verdict || strcmp(verdict, verdict_names[VERDICT_HANG]) == 0;
    prober->settings.max_stops = may_hang ? SEARCH_GROWTH : STOP_LIMIT;
    patience_set_retries(&prober->settings.unwinders.items->patience, RETRIES_PER_PROBE);
    while (!probe(reducer, scenario, &reducer->probed, error)) {
        if (!reducer->probed.was_cut)
            return false;
        prober->settings.max_stops *= SEARCH_GROWTH;
    }
    prober->wanted = reducer->reduction->symptom = reducer->probed.symptom;
    reducer->reduction->kind = reducer->probed.kind;
    // The finding at a wanted site need not be the first of its kind.
    prober->kind = prober->wanted.site ? NULL : &reducer->reduction->kind;
    if (prober->settings.max_stops < STOP_LIMIT)
        prober->settings.max_stops = STOP_LIMIT;
    if (!scenario->program_path.text &&
        prober->settings.instruction_limit > SYNTHESISED_INSTRUCTION_LIMIT)
        prober->settings.instruction_limit = SYNTHESISED_INSTRUCTION_LIMIT;
    return true;
}

static void keep_own_variant(struct candidate *candidate, struct variants *variants,
                             const struct arch *arch)
{
    for (size_t i = 0; i < variants->count; i++) {
        if (variants->items[i].arch != arch)
            continue;
        struct variant *own = arena_copy(candidate->arena, &variants->items[i], sizeof *own);
        own->arch = NULL;
        *variants = (struct variants){own, 1};
    }
}

/** For an option that narrows a run and has no key, the scenario gets the stops that it led to. */
static bool adopt_narrowing(struct settings *settings, struct candidate *candidate,
                            struct error *error)
{
    struct scenario *scenario = &candidate->scenario;
    if (settings->threads.count && scenario->program_path.text) {
        scenario->threads = settings->threads.items;
        scenario->thread_count = settings->threads.count;
        settings->threads.count = 0;
    }
    if (!settings->from.text && settings->modules.count == 0 && settings->threads.count == 0)
        return true;
    settings->from = (struct stop_spec){0};
    settings->modules.count = settings->threads.count = 0;
    return stop_at_replay(candidate) ||
           FAIL(error, "the finding needs more than two stops; choose them with --stop alone");
}

/** Makes the first best: the scenario for one architecture, with what the settings override. */
static bool adopt(struct reducer *reducer, const struct scenario *original, struct error *error)
{
    struct settings *settings = &reducer->prober.settings;
    const struct arch *arch = reducer->probed.arch;
    struct symptom symptom = reducer->probed.symptom;
    struct candidate candidate;
    candidate_init(&candidate, original, &reducer->probed);
    struct scenario *scenario = &candidate.scenario;
    scenario->about = arena_format(candidate.arena, "With %s the verdict is %s (%s; blame %s).",
                                   settings->unwinders.items->label, symptom.verdict,
                                   symptom.diagnosis, symptom.blame);
    scenario->arches[0] = arch;
    scenario->arches[1] = NULL;
    scenario->frame_count = 0;
    for (size_t i = 0; i < scenario->program.function_count; i++) {
        keep_own_variant(&candidate, &candidate.functions[i].assembly, arch);
        keep_own_variant(&candidate, &candidate.functions[i].machine_code, arch);
        keep_own_variant(&candidate, &candidate.functions[i].rules, arch);
    }
    if (settings->level != LEVEL_COUNT)
        scenario->level = settings->level;
    if (settings->stops.count > 0) {
        scenario->stops = settings->stops.items;
        scenario->stop_count = settings->stops.count;
    }
    scenario->call = call_spec_choose(scenario->call, settings->call);
    settings->call = (struct call_spec){0};
    settings->level = LEVEL_COUNT;
    settings->stops.count = 0;
    struct text *yaml = &reducer->reduction->yaml;
    bool ok = adopt_narrowing(settings, &candidate, error) &&
              scenario_write(yaml, scenario, error) && read_back(&reducer->best, yaml, error);
    is_new(reducer, yaml);
    candidate_deinit(&candidate);
    return ok;
}

/** Whether all of its stops can be walked at every try. */
static bool is_cheap(struct reducer *reducer)
{
    if (is_slow(&reducer->probed) || reducer->best.program_path.text)
        return false;
    struct probe_result whole = reducer->probed;
    struct error error;
    if (whole.was_cut && (!probe(reducer, &reducer->best, &whole, &error) || whole.was_cut))
        return false;
    reducer->probed = whole;
    return whole.stop_count <= STOP_LIMIT;
}

static void shrink_core(struct reducer *reducer)
{
    struct candidate candidate;
    candidate_init(&candidate, &reducer->best, &reducer->probed);
    if (trim_core(&candidate, &reducer->prober.settings))
        try_candidate(reducer, &candidate);
    candidate_deinit(&candidate);
}

static void shrink_fully(struct reducer *reducer)
{
    if ((is_hang(&reducer->probed) || !is_cheap(reducer)) &&
        !keep_first(reducer, narrow_to_function))
        keep_first(reducer, narrow_to_replay);
    shrink(reducer);
    // With more stops to fail at, the fault may need less of what is left.
    if (is_cheap(reducer) && keep_all(reducer, widen_stops))
        shrink(reducer);
}

static void run_passes(struct reducer *reducer)
{
    if (!reducer->prober.only_finishes)
        shrink_fully(reducer);
    // Narrowing may come back to a text that was passed on the way here.
    map_deinit(&reducer->seen);
    is_new(reducer, &reducer->reduction->yaml);
    keep_first(reducer, expect_the_default);
    keep_first(reducer, rename_in_order);
    keep_all(reducer, narrow_landing);
    keep_first(reducer, narrow_to_replay);
    keep_first(reducer, drop_absent_known);
    shrink_core(reducer);
}

/** Candidates get little time. If the result does not hang with all of it, the first best stays. */
static void run_passes_in_haste(struct reducer *reducer)
{
    struct settings *settings = &reducer->prober.settings;
    struct unwinder *unwinder = settings->unwinders.items;
    struct unwinder hasty = *unwinder;
    if (patience_for_a_walk(&hasty.patience) > HASTY_TIME_LIMIT)
        hasty.patience.time_limit = HASTY_TIME_LIMIT;
    struct text yaml = {0};
    struct scenario first = {0};
    struct error error;
    text_add(&yaml, "%s", text_string(&reducer->reduction->yaml));
    settings->unwinders.items = &hasty;
    run_passes(reducer);
    settings->unwinders.items = unwinder;
    patience_set_retries(&unwinder->patience, RETRIES_PER_PROBE);
    if (!probe(reducer, &reducer->best, &reducer->probed, &error) &&
        read_back(&first, &yaml, &error))
        swap_best(reducer, &first, &yaml);
    // For whoever shows the result.
    patience_set_retries(&unwinder->patience, RETRIES_PER_PROBE);
    scenario_deinit(&first);
    text_deinit(&yaml);
}

bool reduce_with(struct reduction *reduction, const struct scenario *scenario, struct prober prober,
                 struct error *error)
{
    *reduction = (struct reduction){0};
    struct reducer reducer = {.reduction = reduction, .prober = prober};
    reducer.prober.arena = &reduction->arena;
    tokens_init(&reducer.prober.tokens, 1);
    bool ok = find_first(&reducer, scenario, error) && adopt(&reducer, scenario, error);
    if (ok) {
        (is_slow(&reducer.probed) ? run_passes_in_haste : run_passes)(&reducer);
        describe_cause(reduction, &reducer.best);
    }
    reduction->is_unfinished = deadline_has_passed(prober.deadline);
    reduction->has_no_finding = !ok && !reducer.probed.culprit && !reducer.probed.has_error;
    tokens_deinit(&reducer.prober.tokens);
    map_deinit(&reducer.seen);
    scenario_deinit(&reducer.best);
    return ok;
}

bool reduce(struct reduction *reduction, const struct scenario *scenario, const struct arch *arch,
            const struct settings *settings, struct symptom wanted, const struct deadline *deadline,
            struct error *error)
{
    struct prober prober = {.probe = probe_scenario,
                            .settings = *settings,
                            .arch = arch,
                            .wanted = wanted,
                            .deadline = deadline};
    return reduce_with(reduction, scenario, prober, error);
}

void reduction_deinit(struct reduction *reduction)
{
    text_deinit(&reduction->yaml);
    arena_deinit(&reduction->arena);
}
