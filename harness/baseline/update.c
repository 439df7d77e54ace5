#include "harness/baseline/baseline.h"

#include "harness/baseline/edit.h"
#include "harness/baseline/identity.h"
#include "harness/result/offsets.h"
#include "harness/scenario/emitter.h"
#include "support/file.h"
#include "support/random.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

struct update {
    struct baseline baseline;
    const struct settings *settings;
    struct entry_edit *edits;
    /** The cases dealt with, since a run may name one file twice. */
    struct map seen;
    struct error *error;
};

/** The case that new entries are for. */
struct heading {
    const char *scenario;
    const char *arch;
    const char *unwinder;
    const char *options;
    /** The first of the scenario's entries, or NULL. */
    const struct baseline_entry *entries;
};

static bool is_about(const struct baseline_entry *entry, const struct heading *heading,
                     const struct finding_result *finding)
{
    const struct known *known = &entry->common.known;
    return !entry->is_fixed && known->unwinder_count == 1 &&
           strcmp(entry->common.functions->text, finding->function) == 0 &&
           strcmp(known->unwinders->text, heading->unwinder) == 0 &&
           arches_allow(known->arches, arch_by_name(heading->arch)) &&
           known->diagnosis == finding->kind.diagnosis && known->distance == finding->kind.distance;
}

/** A failure whose verdict or blame has changed keeps the reason that it had. */
static void emit_reason(struct emitter *emitter, const struct update *update,
                        const struct heading *heading, const struct finding_result *finding)
{
    for (const struct baseline_entry *entry = heading->entries; entry; entry = entry->next) {
        if (update->edits[entry - update->baseline.entries].is_removed &&
            is_about(entry, heading, finding)) {
            emit_entry(emitter, "why", entry->common.known.why);
            emit_entry(emitter, "link", entry->link);
            return;
        }
    }
}

static void start_entry(struct emitter *emitter, const struct heading *heading,
                        const char *function)
{
    emitter_start(emitter);
    emit_mapping(emitter, STYLE_FLOW);
    emit_entry(emitter, "scenario", heading->scenario);
    emit_entry(emitter, "arch", heading->arch);
    emit_entry(emitter, "unwinder", heading->unwinder);
    emit_entry(emitter, "options", *heading->options ? heading->options : NULL);
    emit_entry(emitter, "in", function);
}

static bool add_failure(struct update *update, struct text *additions,
                        const struct heading *heading, const struct finding_result *finding)
{
    struct finding_kind kind = finding->kind;
    struct emitter emitter;
    start_entry(&emitter, heading, finding->function);
    emit_entry(&emitter, "code", finding->code);
    emit_entry(&emitter, "diagnosis", diagnosis_text(kind.diagnosis, kind.distance).text);
    emit_entry(&emitter, "verdict", verdict_names[kind.verdict]);
    emit_entry(&emitter, "blame", blame_names[kind.blame]);
    emit_number_entry(&emitter, "pcs", finding->pcs);
    emit_entry(&emitter, "at", finding->offsets);
    emit_entry(&emitter, "registers", finding->offsets ? finding->registers : NULL);
    emit_reason(&emitter, update, heading, finding);
    emit_mapping_end(&emitter);
    return emitter_finish(&emitter, additions, update->error);
}

/** One cause has several outcomes, so only a crash or a hang, which must be named, gets a verdict.
 */
static bool add_cause(struct update *update, struct text *additions, const struct heading *heading,
                      const struct finding_result *finding)
{
    enum verdict verdict = finding->kind.verdict;
    struct emitter emitter;
    start_entry(&emitter, heading, finding->function);
    emit_entry(&emitter, "verdict", verdict >= VERDICT_CRASH ? verdict_names[verdict] : NULL);
    emit_mapping_end(&emitter);
    return emitter_finish(&emitter, additions, update->error);
}

static bool add_fix(struct update *update, struct text *additions, const struct heading *heading,
                    const struct missed_finding *missed)
{
    struct emitter emitter;
    start_entry(&emitter, heading, missed->function);
    if (missed->diagnosis != DIAGNOSIS_COUNT)
        emit_entry(&emitter, "diagnosis", diagnosis_text(missed->diagnosis, missed->distance).text);
    emit_entry(&emitter, "fixed", "true");
    emit_mapping_end(&emitter);
    return emitter_finish(&emitter, additions, update->error);
}

/** Leaves one finding for each entry to add. Functions that share a name or a `code` share one. */
static void keep_new_findings(struct case_result *result)
{
    struct map groups = {0};
    size_t count = result->finding_count;
    result->finding_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct finding_result finding = result->findings[i];
        if (finding.is_known || finding.regression)
            continue;
        struct finding_kind kind = finding.kind;
        uint64_t key =
            mix_string(cause_kind(&(struct cause){kind.verdict, kind.diagnosis, kind.distance,
                                                  .culprit.blame = kind.blame})
                           << 8,
                       finding.code ? finding.code : finding.function);
        struct finding_result *group = map_get(&groups, key);
        if (group) {
            group->pcs += finding.pcs;
            group->offsets = NULL;
        } else {
            result->findings[result->finding_count] = finding;
            map_put(&groups, key, &result->findings[result->finding_count++]);
        }
    }
    map_deinit(&groups);
}

/** New entries go after the last one for their scenario, or else at the end. */
static struct text *place_for(const struct update *update, const struct baseline_entry *entry)
{
    while (entry && entry->next)
        entry = entry->next;
    return &update
                ->edits[entry ? (size_t)(entry - update->baseline.entries) : update->baseline.count]
                .additions;
}

static bool add_entries(struct update *update, struct case_result *result)
{
    struct arena *arena = &update->baseline.arena;
    const char *identity = scenario_identity(arena, result->scenario);
    struct unwinder unwinder = unwinder_labelled(update->settings, result->unwinder);
    struct heading heading = {
        .scenario = scenario_name_in(arena, update->baseline.path, identity),
        .arch = result->arch,
        .unwinder = unwinder_identity(arena, &unwinder),
        .options = options_identity(arena, update->settings, result),
        .entries = baseline_first_entry(&update->baseline, identity),
    };
    bool is_cause = is_from_fuzzing(identity);
    if (!is_cause &&
        !map_add_key(&update->seen, mix_string(mix_string(mix_string(0, identity), heading.arch),
                                               heading.unwinder)))
        return true;

    struct text *additions = place_for(update, heading.entries);
    bool ok = true;
    keep_new_findings(result);
    for (size_t i = 0; ok && i < result->finding_count; i++)
        ok =
            (is_cause ? add_cause : add_failure)(update, additions, &heading, &result->findings[i]);
    for (size_t i = 0; ok && i < result->missed_count; i++)
        if (!result->missed[i].baseline)
            ok = add_fix(update, additions, &heading, &result->missed[i]);
    return ok;
}

/** A count may rise on any evidence, but falls, and an entry goes, only on all of it. */
static struct entry_edit edit_for(const struct baseline_entry *entry,
                                  const struct settings *settings)
{
    const struct evidence *evidence = &entry->evidence;
    bool is_covered = baseline_covers(entry, settings);
    if (is_covered && evidence->hits == 0)
        return (struct entry_edit){.is_removed = true};
    bool is_changed = evidence->pcs > entry->pcs || (is_covered && evidence->pcs < entry->pcs);
    uint64_t offset = 0;
    bool has_moved = evidence->offsets &&
                     (is_covered ? strcmp(entry->offsets, evidence->offsets) != 0
                                 : offsets_have_moved(entry->offsets, evidence->offsets, &offset));
    struct text others = {0};
    words_add_difference(&others, evidence->registers, entry->registers);
    if (is_covered && evidence->registers)
        words_add_difference(&others, entry->registers, evidence->registers);
    bool has_other_registers = others.length > 0;
    text_deinit(&others);
    return (struct entry_edit){.pcs = entry->pcs && is_changed ? (uint32_t)evidence->pcs : 0,
                               .offsets = has_moved ? evidence->offsets : NULL,
                               .registers = has_other_registers ? evidence->registers : NULL};
}

static bool plan_edits(struct update *update, const struct case_list *list,
                       struct baseline_changes *changes)
{
    struct baseline *baseline = &update->baseline;
    size_t count = list->cases.count;
    for (size_t i = 0; i < count; i++)
        changes->judged += judged_update(&baseline->judged, baseline->path, update->settings,
                                         &list->cases.items[i], &baseline->arena);
    struct case_result *copies =
        arena_copy(&baseline->arena, list->cases.items, count * sizeof *copies);
    for (size_t i = 0; i < count; i++)
        baseline_apply(baseline, update->settings, &copies[i], &baseline->arena);
    for (size_t i = 0; i < baseline->count; i++)
        update->edits[i] = edit_for(&baseline->entries[i], update->settings);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        if (list->cases.items[i].status < STATUS_ERROR)
            ok = add_entries(update, &copies[i]);
    return ok;
}

/** Brings `judged` up to date in the edited text. */
static bool rewrite_judged(const struct update *update, struct text *text)
{
    struct baseline edited;
    bool ok = baseline_parse(&edited, update->baseline.path, text_string(text), text->length,
                             update->error);
    text_deinit(text);
    struct written_section section = {edited.judged_key,
                                      .heading = "What was judged, since less is a regression too"};
    ok = ok && judged_write(&update->baseline.judged, &section.text, update->error) &&
         baseline_replace_section(text, &edited, &section, update->error);
    text_deinit(&section.text);
    baseline_deinit(&edited);
    return ok;
}

static bool write_edits(const struct update *update, struct baseline_changes *changes)
{
    const struct baseline *baseline = &update->baseline;
    bool has_edits = !baseline->list_key || changes->judged > 0;
    for (size_t i = 0; i <= baseline->count; i++)
        has_edits |= update->edits[i].is_removed || edit_changes_values(&update->edits[i]) ||
                     update->edits[i].additions.length;
    struct text text = {0};
    bool ok =
        !has_edits || (baseline_edit(&text, baseline, update->edits, changes, update->error) &&
                       (changes->judged == 0 || rewrite_judged(update, &text)) &&
                       file_write(baseline->path, text.bytes, text.length, update->error));
    text_deinit(&text);
    return ok;
}

static bool check_names_differ(struct arena *arena, const struct settings *settings,
                               struct error *error)
{
    const struct unwinder *all = settings->unwinders.items;
    for (size_t i = 0; i < settings->unwinders.count; i++)
        for (size_t j = 0; j < i; j++)
            if (strcasecmp(unwinder_identity(arena, &all[i]), unwinder_identity(arena, &all[j])) ==
                0)
                return FAIL(error, "%s and %s are both '%s' to a baseline; update it from one",
                            all[j].label, all[i].label, unwinder_identity(arena, &all[i]));
    return true;
}

/** Each update replaces the file, so the lock is on its folder. Closing the result releases it. */
static int lock_folder_of(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    int folder = open(dirname(arena_string(arena, realpath(path, real) ? real : path)),
                      O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0)
        flock(folder, LOCK_EX);
    return folder;
}

bool baseline_update(const char *path, const struct settings *settings,
                     const struct case_list *list, struct baseline_changes *changes,
                     struct error *error)
{
    struct arena arena = {0};
    struct update update = {.settings = settings, .error = error};
    *changes = (struct baseline_changes){0};
    int lock = lock_folder_of(&arena, path);
    bool ok = baseline_read(&update.baseline, path, true, error);
    update.edits = arena_allocate(&arena, update.baseline.count + 1, sizeof *update.edits);
    ok = ok && check_names_differ(&arena, settings, error) && plan_edits(&update, list, changes) &&
         write_edits(&update, changes);
    if (lock >= 0)
        close(lock);
    for (size_t i = 0; i <= update.baseline.count; i++)
        text_deinit(&update.edits[i].additions);
    map_deinit(&update.seen);
    baseline_deinit(&update.baseline);
    arena_deinit(&arena);
    return ok;
}

static bool write_fuzzed(const struct baseline *baseline, struct error *error)
{
    struct written_section section = {
        baseline->fuzzed_key, .heading = "How far each of the fuzzer's programs fell short"};
    struct text text = {0};
    bool ok = fuzzed_write(&baseline->fuzzed, &section.text, error) &&
              baseline_replace_section(&text, baseline, &section, error) &&
              file_write(baseline->path, text.bytes, text.length, error);
    text_deinit(&text);
    text_deinit(&section.text);
    return ok;
}

bool baseline_update_fuzzed(const char *path, struct fuzzed_record record,
                            struct baseline_changes *changes, struct error *error)
{
    struct arena arena = {0};
    struct baseline baseline;
    int lock = lock_folder_of(&arena, path);
    bool ok = baseline_read(&baseline, path, false, error);
    record.causes = baseline_count_causes(&baseline, record.unwinder);
    size_t count = 0;
    for (size_t i = 0; i < record.block_count; i++)
        count += record.blocks[i].count;
    const struct fuzzed_record *old =
        fuzzed_find(&baseline.fuzzed, record.unwinder, record.options);
    if (old)
        fuzzed_keep_the_rest(&record, old, &arena);
    if (ok && fuzzed_put(&baseline.fuzzed, &record)) {
        ok = write_fuzzed(&baseline, error);
        changes->fuzzed += count;
    }
    if (lock >= 0)
        close(lock);
    baseline_deinit(&baseline);
    arena_deinit(&arena);
    return ok;
}
