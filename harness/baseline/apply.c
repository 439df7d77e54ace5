#include "harness/baseline/baseline.h"

#include "emulated/runtimes/runtime.h"
#include "harness/baseline/identity.h"
#include "harness/baseline/offsets.h"
#include "harness/report/json.h"
#include "harness/scenario/word.h"

/** One case, being compared with the entries for its scenario. */
struct comparison {
    struct arena arena;
    struct baseline *baseline;
    json_t *test;
    const struct arch *arch;
    const struct unwinder *unwinder;
    const char *options;
    /** It ran to its end, so a finding that it lacks really does not occur. */
    bool is_whole;
    /** Arrays of its findings, by function and by mnemonic hash. */
    json_t *by_function;
    json_t *by_code;
};

static bool is_a_reference(const struct unwinder *unwinder)
{
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
        if (unwinder_is_called(unwinder, (*runtime)->reference))
            return true;
    return unwinder_is_called(unwinder, REFERENCE_UNWINDER) ||
           unwinder_is_called(unwinder, WIN64_REFERENCE_UNWINDER);
}

/** As in a scenario, an entry that names no unwinder is required only of the reference. */
static bool is_required_of(const struct known *known, const struct unwinder *unwinder)
{
    for (size_t i = 0; i < known->unwinder_count; i++)
        if (unwinder_is_called(unwinder, known->unwinders[i].text))
            return true;
    return known->unwinder_count == 0 && is_a_reference(unwinder);
}

static bool has_diagnosis(const struct known *known, const char *diagnosis)
{
    static const char any_distance[] = "pc off by ";
    if (known->diagnosis == DIAGNOSIS_PC_OFF && known->distance == 0)
        return strncmp(diagnosis, any_distance, strlen(any_distance)) == 0;
    return known->diagnosis == DIAGNOSIS_COUNT ||
           strcmp(diagnosis, diagnosis_text(known->diagnosis, known->distance).text) == 0;
}

static bool describes(const struct known *known, const json_t *finding)
{
    return has_diagnosis(known, json_text_at(finding, "diagnosis")) &&
           (known->verdict == VERDICT_COUNT ||
            strcmp(json_text_at(finding, "verdict"), verdict_names[known->verdict]) == 0) &&
           (known->blame == BLAME_COUNT ||
            strcmp(json_text_at(finding, "blame"), blame_names[known->blame]) == 0);
}

/** A crash or a hang is news, unless the entry says in so many words that it is known. */
static bool accounts_for(const struct comparison *comparison, const struct known *known,
                         const json_t *finding)
{
    const char *verdict = json_text_at(finding, "verdict");
    bool is_fatal = strcmp(verdict, verdict_names[VERDICT_CRASH]) == 0 ||
                    strcmp(verdict, verdict_names[VERDICT_HANG]) == 0;
    bool is_explicit = (known->verdict != VERDICT_COUNT || known->diagnosis != DIAGNOSIS_COUNT) &&
                       is_required_of(known, comparison->unwinder);
    return describes(known, finding) && (!is_fatal || is_explicit);
}

static void mark_known(json_t *finding, const struct baseline_entry *entry)
{
    json_object_set_new(finding, "known", json_true());
    if (entry->common.known.why)
        json_object_set_new(finding, "why", json_text(entry->common.known.why));
    if (entry->link)
        json_object_set_new(finding, "link", json_text(entry->link));
}

static void mark_regression(struct comparison *comparison, json_t *finding,
                            const struct baseline_entry *entry, const char *what)
{
    json_object_set_new(
        finding, "news",
        json_text(arena_format(&comparison->arena, "%s:%u %s", comparison->baseline->path,
                               entry->common.known.place.line, what)));
}

static void add_missed(const struct comparison *comparison, const struct baseline_entry *entry,
                       const char *function)
{
    const struct known *known = &entry->common.known;
    json_t *missed =
        json_pack("{s:o, s:i, s:o}", "function", json_text(function), "line",
                  (int)known->place.line, "baseline", json_text(comparison->baseline->path));
    if (known->diagnosis != DIAGNOSIS_COUNT)
        json_object_set_new(missed, "diagnosis",
                            json_text(diagnosis_text(known->diagnosis, known->distance).text));
    json_array_append_new(json_object_get(comparison->test, "missed"), missed);
}

/** Offsets speak of one finding, in one function, of one case. */
static const char *offsets_now(const struct comparison *comparison,
                               const struct baseline_entry *entry, const json_t *findings)
{
    const struct known *known = &entry->common.known;
    const char *offsets = NULL;
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(findings); i++) {
        if (accounts_for(comparison, known, json_array_get(findings, i))) {
            offsets = json_string_value(json_object_get(json_array_get(findings, i), "at"));
            count++;
        }
    }
    bool is_single = known->unwinder_count == 1 && known->arches[0] && !known->arches[1] &&
                     entry->common.function_count == 1;
    if (!entry->offsets || !is_single || count == 0)
        return NULL;
    return offsets && count == 1 ? offsets : UNKNOWN_OFFSETS;
}

/** An entry made without options also allows its failure in a run with some, but no more. */
static void compare_failure(struct comparison *comparison, struct baseline_entry *entry,
                            const char *function, bool has_same_options)
{
    const struct known *known = &entry->common.known;
    const json_t *findings = entry->code ? json_object_get(comparison->by_code, entry->code)
                                         : json_object_get(comparison->by_function, function);
    uint64_t pcs = 0;
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (accounts_for(comparison, known, json_array_get(findings, i)))
            pcs += json_count_at(json_array_get(findings, i), "pcs");
    bool has_spread = entry->pcs > 0 && pcs > entry->pcs;
    const char *offsets = has_same_options ? offsets_now(comparison, entry, findings) : NULL;
    uint64_t offset = 0;
    bool has_moved = !has_spread && offsets && offsets_have_moved(entry->offsets, offsets, &offset);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        if (!accounts_for(comparison, known, finding))
            continue;
        if (has_moved)
            mark_regression(comparison, finding, entry,
                            arena_format(&comparison->arena,
                                         "knows it at other pcs, but not at %s+0x%lx",
                                         json_text_at(finding, "function"), offset));
        else if (!has_spread)
            mark_known(finding, entry);
        else if (has_same_options)
            mark_regression(comparison, finding, entry,
                            arena_format(&comparison->arena,
                                         "knows it at %u pc%s; it has spread to %lu", entry->pcs,
                                         entry->pcs == 1 ? "" : "s", pcs));
    }
    if (!has_same_options)
        return;
    entry->evidence.hits += pcs > 0;
    if (offsets)
        entry->evidence.offsets = arena_string(&comparison->baseline->arena, offsets);
    entry->evidence.pcs = pcs > entry->evidence.pcs ? pcs : entry->evidence.pcs;
    if (pcs == 0 && comparison->is_whole && is_required_of(known, comparison->unwinder)) {
        entry->evidence.misses++;
        add_missed(comparison, entry, function);
    }
}

/** Returns true if the scenario's own `known` had missed what the entry calls fixed. */
static bool excuse_missed(const struct comparison *comparison, const struct known *known,
                          const char *function)
{
    json_t *list = json_object_get(comparison->test, "missed");
    size_t before = json_array_size(list);
    for (size_t i = before; i-- > 0;) {
        const json_t *missed = json_array_get(list, i);
        const char *diagnosis = json_text_at(missed, "diagnosis");
        if (!json_object_get(missed, "baseline") &&
            strcmp(json_text_at(missed, "function"), function) == 0 &&
            (*diagnosis ? known->diagnosis != DIAGNOSIS_COUNT && has_diagnosis(known, diagnosis)
                        : known->diagnosis == DIAGNOSIS_COUNT))
            json_array_remove(list, i);
    }
    return json_array_size(list) < before;
}

static void compare_fix(struct comparison *comparison, struct baseline_entry *entry,
                        const char *function)
{
    const struct known *known = &entry->common.known;
    if (excuse_missed(comparison, known, function)) {
        entry->evidence.hits++;
        return;
    }
    const json_t *findings = json_object_get(comparison->by_function, function);
    for (size_t i = 0; comparison->is_whole && i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        if (json_flag_at(finding, "known") && describes(known, finding)) {
            mark_regression(comparison, finding, entry, "has it as fixed, but it is back");
            entry->evidence.misses++;
        }
    }
}

/** An entry that names no architecture is meant only for those that the unwinder walks. */
static bool goes_unchecked(const struct comparison *comparison, const struct known *known)
{
    return json_status(comparison->test) == STATUS_UNSUPPORTED && comparison->arch &&
           is_required_of(known, comparison->unwinder) &&
           (known->arches[0] || unwinder_walks(comparison->unwinder, comparison->arch));
}

static void compare_entry(struct comparison *comparison, struct baseline_entry *entry)
{
    const struct known *known = &entry->common.known;
    bool has_same_options = strcmp(entry->options, comparison->options) == 0;
    if (!arches_allow(known->arches, comparison->arch) || (!has_same_options && *entry->options) ||
        (known->unwinder_count > 0 && !is_required_of(known, comparison->unwinder)))
        return;
    entry->evidence.is_incomplete |= json_status(comparison->test) == STATUS_ERROR ||
                                     json_count_at(comparison->test, "abandoned") > 0;
    entry->evidence.is_unchecked |= has_same_options && goes_unchecked(comparison, known);
    for (size_t i = 0; i < entry->common.function_count; i++) {
        const char *function = entry->common.functions[i].text;
        if (!entry->is_fixed)
            compare_failure(comparison, entry, function, has_same_options);
        else if (has_same_options && is_required_of(known, comparison->unwinder))
            compare_fix(comparison, entry, function);
    }
}

static void set_status(json_t *test)
{
    const json_t *findings = json_object_get(test, "findings");
    bool has_regression = json_object_get(test, "reason");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        if (json_object_get(finding, "news"))
            json_object_set_new(finding, "known", json_false());
        has_regression |= !json_flag_at(finding, "known");
    }
    enum status status = json_array_size(findings) > 0 ? STATUS_XFAIL : STATUS_PASS;
    if (json_array_size(json_object_get(test, "missed")) > 0)
        status = STATUS_XPASS;
    if (json_status(test) < STATUS_ERROR)
        json_object_set_new(test, "status",
                            json_string(status_names[has_regression ? STATUS_FAIL : status]));
}

void baseline_apply(struct baseline *baseline, const struct settings *settings, json_t *test)
{
    struct unwinder unwinder = unwinder_labelled(settings, json_text_at(test, "unwinder"));
    struct comparison comparison = {
        .baseline = baseline,
        .test = test,
        .arch = arch_by_name(json_text_at(test, "arch")),
        .unwinder = &unwinder,
        .is_whole = json_status(test) < STATUS_ERROR && json_count_at(test, "abandoned") == 0,
        .by_function = json_object(),
        .by_code = json_object(),
    };
    struct arena *arena = &comparison.arena;
    comparison.options = options_identity(arena, settings, test);
    const json_t *findings = json_object_get(test, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        const char *function = json_text_at(finding, "function");
        json_file_under(comparison.by_function, trimmed_copy(arena, function, strlen(function)),
                        finding);
        json_file_under(comparison.by_code, json_text_at(finding, "code"), finding);
    }
    struct baseline_entry *first =
        baseline_first_entry(baseline, scenario_identity(arena, json_text_at(test, "scenario")));
    // Fixes go first, while only the scenario has marked findings as known.
    for (struct baseline_entry *entry = first; entry; entry = entry->next)
        if (entry->is_fixed)
            compare_entry(&comparison, entry);
    for (struct baseline_entry *entry = first; entry; entry = entry->next)
        if (!entry->is_fixed)
            compare_entry(&comparison, entry);
    set_status(test);
    json_decref(comparison.by_function);
    json_decref(comparison.by_code);
    arena_deinit(arena);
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
