#include "harness/baseline/baseline.h"

#include "harness/baseline/identity.h"
#include "harness/result/offsets.h"
#include "harness/scenario/word.h"
#include "support/random.h"

#include <stdlib.h>

/** A list of the findings of one function. */
struct link {
    struct finding_result *finding;
    const struct link *next;
};

/** One case, being compared with the entries for its scenario. */
struct comparison {
    struct arena scratch;
    /** For what the case keeps. */
    struct arena *arena;
    struct baseline *baseline;
    struct case_result *result;
    struct known_scope scope;
    const char *options;
    /** It ran to its end, so a finding that it lacks really does not occur. */
    bool is_whole;
    /** Lists of its findings, by the hash of a function's name and of its `code`. */
    struct map by_function;
    struct map by_code;
    VECTOR(struct missed_finding) missed;
};

static const struct link *findings_under(const struct map *index, const char *name)
{
    return map_get(index, mix_string(0, name));
}

static void file_under(struct comparison *comparison, struct map *index, const char *name,
                       struct finding_result *finding)
{
    struct link *link = arena_allocate(&comparison->scratch, 1, sizeof *link);
    *link = (struct link){finding, findings_under(index, name)};
    map_put(index, mix_string(0, name), link);
}

static void mark_known(const struct comparison *comparison, struct finding_result *finding,
                       const struct baseline_entry *entry)
{
    finding->is_known = !finding->regression;
    if (entry->common.known.why)
        finding->why = arena_string(comparison->arena, entry->common.known.why);
    if (entry->link)
        finding->link = arena_string(comparison->arena, entry->link);
}

static void mark_regression(const struct comparison *comparison, struct finding_result *finding,
                            const struct baseline_entry *entry, const char *what)
{
    finding->is_known = false;
    finding->regression = arena_format(comparison->arena, "%s:%u %s", comparison->baseline->path,
                                       entry->common.known.place.line, what);
}

/** What the findings that an entry accounts for come to, in one function of one case. */
struct extent {
    uint64_t pcs;
    /** NULL unless the entry's `at` speaks of them. */
    const char *offsets;
};

static struct extent extent_of(const struct comparison *comparison,
                               const struct baseline_entry *entry, const struct link *findings)
{
    const struct known *known = &entry->common.known;
    bool has_offsets = entry->offsets && known->unwinder_count == 1 && known->arches[0] &&
                       !known->arches[1] && entry->common.function_count == 1;
    struct extent extent = {0};
    for (const struct link *link = findings; link; link = link->next) {
        const struct finding_result *finding = link->finding;
        if (!known_accounts_for(known, comparison->scope, finding->kind))
            continue;
        extent.pcs += finding->pcs;
        // Offsets speak of one finding.
        if (has_offsets)
            extent.offsets =
                finding->offsets && !extent.offsets ? finding->offsets : UNKNOWN_OFFSETS;
    }
    return extent;
}

static bool has_spread(const struct baseline_entry *entry, struct extent now)
{
    return entry->pcs > 0 && now.pcs > entry->pcs;
}

/** Other code keeps its values in other registers, so they count only where `at` does not object.
 */
static bool registers_count(const struct baseline_entry *entry, struct extent now)
{
    return entry->registers &&
           (!now.offsets || offsets_are_comparable(entry->offsets, now.offsets));
}

/** How a finding that the entry accounts for goes beyond it, or NULL. */
static const char *excess_of(struct comparison *comparison, const struct baseline_entry *entry,
                             const struct finding_result *finding, struct extent now)
{
    struct arena *arena = &comparison->scratch;
    uint64_t offset = 0;
    if (has_spread(entry, now))
        return arena_format(arena, "knows it at %u pc%s; it has spread to %lu", entry->pcs,
                            plural(entry->pcs), now.pcs);
    if (now.offsets && offsets_have_moved(entry->offsets, now.offsets, &offset))
        return arena_format(arena, "knows it at other pcs, but not at %s+0x%lx", finding->function,
                            offset);
    struct text others = {0};
    if (registers_count(entry, now))
        words_add_difference(&others, finding->registers, entry->registers);
    const char *excess = others.length ? arena_format(arena, "knows it of [%s], but not of [%s]",
                                                      entry->registers, text_string(&others))
                                       : NULL;
    text_deinit(&others);
    return excess;
}

static void note_registers(struct baseline *baseline, struct evidence *evidence,
                           const char *registers)
{
    struct text all = {0};
    words_add_difference(&all, evidence->registers, NULL);
    words_add_difference(&all, registers, NULL);
    evidence->registers = arena_take_text(&baseline->arena, &all);
}

static bool is_excused(const struct comparison *comparison, const struct baseline_entry *entry,
                       const char *function)
{
    const struct case_result *result = comparison->result;
    for (const struct excused_finding *excused = result->excused;
         excused < result->excused + result->excused_count; excused++)
        if ((entry->code ? excused->code && strcmp(excused->code, entry->code) == 0
                         : strcmp(excused->function, function) == 0) &&
            known_describes(&entry->common.known, excused->kind))
            return true;
    return false;
}

/** An entry made without options also allows its failure in a run with some, but no more. */
static void compare_failure(struct comparison *comparison, struct baseline_entry *entry,
                            const char *function, bool has_same_options)
{
    const struct known *known = &entry->common.known;
    const struct link *findings = entry->code ? findings_under(&comparison->by_code, entry->code)
                                              : findings_under(&comparison->by_function, function);
    struct extent now = extent_of(comparison, entry, findings);
    for (const struct link *link = findings; link; link = link->next) {
        struct finding_result *finding = link->finding;
        if (!known_accounts_for(known, comparison->scope, finding->kind))
            continue;
        const char *excess = has_same_options ? excess_of(comparison, entry, finding, now) : NULL;
        if (excess)
            mark_regression(comparison, finding, entry, excess);
        else if (!has_spread(entry, now))
            mark_known(comparison, finding, entry);
        if (has_same_options && entry->registers && finding->registers)
            note_registers(comparison->baseline, &entry->evidence, finding->registers);
    }
    if (!has_same_options)
        return;
    entry->evidence.hits += now.pcs > 0;
    if (now.offsets)
        entry->evidence.offsets = arena_string(&comparison->baseline->arena, now.offsets);
    entry->evidence.pcs = now.pcs > entry->evidence.pcs ? now.pcs : entry->evidence.pcs;
    if (now.pcs == 0 && comparison->is_whole && known_is_required(known, comparison->scope)) {
        entry->evidence.misses++;
        if (is_excused(comparison, entry, function))
            return;
        *VECTOR_ADD(&comparison->missed) = (struct missed_finding){
            arena_string(comparison->arena, function), comparison->baseline->path,
            known->place.line, known->diagnosis, known->distance};
    }
}

/** Returns true if the scenario's own `known` had missed what the entry calls fixed. */
static bool excuse_missed(struct comparison *comparison, const struct known *known,
                          const char *function)
{
    size_t before = comparison->missed.count;
    comparison->missed.count = 0;
    for (size_t i = 0; i < before; i++) {
        struct missed_finding missed = comparison->missed.items[i];
        if (strcmp(missed.function, function) != 0 || missed.diagnosis != known->diagnosis ||
            (known->distance && known->distance != missed.distance))
            comparison->missed.items[comparison->missed.count++] = missed;
    }
    return comparison->missed.count < before;
}

static void compare_fix(struct comparison *comparison, struct baseline_entry *entry,
                        const char *function)
{
    const struct known *known = &entry->common.known;
    if (excuse_missed(comparison, known, function)) {
        entry->evidence.hits++;
        return;
    }
    for (const struct link *link = findings_under(&comparison->by_function, function);
         link && comparison->is_whole; link = link->next) {
        if (link->finding->is_known && known_describes(known, link->finding->kind)) {
            mark_regression(comparison, link->finding, entry, "has it as fixed, but it is back");
            entry->evidence.misses++;
        }
    }
}

/** An entry that names no architecture is meant only for those that the unwinder walks. */
static bool goes_unchecked(const struct comparison *comparison, const struct known *known)
{
    struct known_scope scope = comparison->scope;
    return comparison->result->status == STATUS_UNSUPPORTED && scope.arch &&
           known_is_required(known, scope) &&
           (known->arches[0] || unwinder_walks(scope.unwinder, scope.arch));
}

static void compare_entry(struct comparison *comparison, struct baseline_entry *entry)
{
    const struct known *known = &entry->common.known;
    bool has_same_options = strcmp(entry->options, comparison->options) == 0;
    if (!known_applies(known, comparison->scope) || (!has_same_options && *entry->options))
        return;
    entry->evidence.is_incomplete |=
        comparison->result->status == STATUS_ERROR || comparison->result->counts.abandoned > 0;
    entry->evidence.is_unchecked |= has_same_options && goes_unchecked(comparison, known);
    for (size_t i = 0; i < entry->common.function_count; i++) {
        const char *function = entry->common.functions[i].text;
        if (!entry->is_fixed)
            compare_failure(comparison, entry, function, has_same_options);
        else if (has_same_options && known_is_required(known, comparison->scope))
            compare_fix(comparison, entry, function);
    }
}

static void index_findings(struct comparison *comparison)
{
    struct case_result *result = comparison->result;
    result->findings = arena_copy(comparison->arena, result->findings,
                                  result->finding_count * sizeof *result->findings);
    for (size_t i = 0; i < result->finding_count; i++) {
        struct finding_result *finding = &result->findings[i];
        file_under(comparison, &comparison->by_function,
                   trimmed_copy(&comparison->scratch, finding->function, strlen(finding->function)),
                   finding);
        if (finding->code)
            file_under(comparison, &comparison->by_code, finding->code, finding);
    }
    for (size_t i = 0; i < result->missed_count; i++)
        *VECTOR_ADD(&comparison->missed) = result->missed[i];
}

void baseline_apply(struct baseline *baseline, const struct settings *settings,
                    struct case_result *result, struct arena *arena)
{
    struct unwinder unwinder = unwinder_labelled(settings, result->unwinder);
    struct comparison comparison = {
        .arena = arena,
        .baseline = baseline,
        .result = result,
        .scope = {.arch = result->arch ? arch_by_name(result->arch) : NULL, .unwinder = &unwinder},
        .is_whole = result->status < STATUS_ERROR && result->counts.abandoned == 0 &&
                    !is_from_fuzzing(result->scenario),
    };
    comparison.options = options_identity(&comparison.scratch, settings, result);
    index_findings(&comparison);
    struct baseline_entry *first =
        baseline_first_entry(baseline, scenario_identity(&comparison.scratch, result->scenario));
    // Fixes go first, while only the scenario has marked findings as known, or missed any.
    for (struct baseline_entry *entry = first; entry; entry = entry->next)
        if (entry->is_fixed)
            compare_entry(&comparison, entry);
    for (struct baseline_entry *entry = first; entry; entry = entry->next)
        if (!entry->is_fixed)
            compare_entry(&comparison, entry);
    result->missed_count = comparison.missed.count;
    result->missed =
        arena_copy(arena, comparison.missed.items, result->missed_count * sizeof *result->missed);
    judged_compare(&baseline->judged, baseline->path, settings, result, arena);
    case_result_conclude(result);
    free(comparison.missed.items);
    map_deinit(&comparison.by_function);
    map_deinit(&comparison.by_code);
    arena_deinit(&comparison.scratch);
}

bool baseline_covers(const struct baseline_entry *entry, const struct settings *settings)
{
    const struct known *known = &entry->common.known;
    bool covers = known->unwinder_count > 0 && !entry->evidence.is_incomplete &&
                  !entry->evidence.is_unchecked &&
                  entry->evidence.hits + entry->evidence.misses > 0;
    // If it names one unwinder, the evidence came from that.
    for (size_t i = 0; known->unwinder_count > 1 && i < known->unwinder_count; i++)
        covers &= run_has_unwinder(settings, known->unwinders[i].text);
    for (const struct arch *const *arch = arches; *arch; arch++)
        covers &= !arches_allow(known->arches, *arch) || arches_allow(settings->arches, *arch);
    return covers;
}
