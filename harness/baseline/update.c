#include "harness/baseline/baseline.h"

#include "harness/baseline/edit.h"
#include "harness/baseline/identity.h"
#include "harness/baseline/offsets.h"
#include "harness/report/json.h"
#include "harness/scenario/emitter.h"
#include "support/file.h"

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
    json_t *seen;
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

static const char *text_or_null(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static bool is_about(const struct baseline_entry *entry, const struct heading *heading,
                     const json_t *finding)
{
    const struct known *known = &entry->common.known;
    return !entry->is_fixed && known->unwinder_count == 1 && known->diagnosis != DIAGNOSIS_COUNT &&
           strcmp(entry->common.functions->text, json_text_at(finding, "function")) == 0 &&
           strcmp(known->unwinders->text, heading->unwinder) == 0 &&
           arches_allow(known->arches, arch_by_name(heading->arch)) &&
           strcmp(diagnosis_text(known->diagnosis, known->distance).text,
                  json_text_at(finding, "diagnosis")) == 0;
}

/** A failure whose verdict or blame has changed keeps the reason that it had. */
static void emit_reason(struct emitter *emitter, const struct update *update,
                        const struct heading *heading, const json_t *finding)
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

/** `finding` is a member of a case's `missed` if `pcs` is 0. */
static bool add_entry(struct update *update, struct text *additions, const struct heading *heading,
                      const json_t *finding, uint64_t pcs)
{
    struct emitter emitter;
    emitter_start(&emitter);
    emit_mapping(&emitter, STYLE_FLOW);
    emit_entry(&emitter, "scenario", heading->scenario);
    emit_entry(&emitter, "arch", heading->arch);
    emit_entry(&emitter, "unwinder", heading->unwinder);
    emit_entry(&emitter, "options", *heading->options ? heading->options : NULL);
    emit_entry(&emitter, "in", json_text_at(finding, "function"));
    static const char *const keys[] = {"code", "diagnosis", "verdict", "blame"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        emit_entry(&emitter, keys[i], text_or_null(finding, keys[i]));
    emit_number_entry(&emitter, "pcs", pcs);
    emit_entry(&emitter, "at", text_or_null(finding, "at"));
    emit_entry(&emitter, "fixed", pcs ? NULL : "true");
    if (pcs)
        emit_reason(&emitter, update, heading, finding);
    emit_mapping_end(&emitter);
    return emitter_finish(&emitter, additions, update->error);
}

/** Functions that share a name, or a mnemonic hash, share an entry. */
static json_t *group_new_findings(struct arena *arena, const json_t *test)
{
    json_t *groups = json_object();
    const json_t *findings = json_object_get(test, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        const char *code = text_or_null(finding, "code");
        const char *key =
            arena_format(arena, "%s\n%s\n%s\n%s", code ? code : json_text_at(finding, "function"),
                         json_text_at(finding, "diagnosis"), json_text_at(finding, "verdict"),
                         json_text_at(finding, "blame"));
        if (json_flag_at(finding, "known") || json_object_get(finding, "news"))
            continue;
        json_t *pcs = json_object_get(json_object_get(groups, key), "pcs");
        if (pcs) {
            json_integer_set(pcs,
                             json_integer_value(pcs) + (json_int_t)json_count_at(finding, "pcs"));
            json_object_del(json_object_get(groups, key), "at");
        } else {
            json_object_set(groups, key, finding);
        }
    }
    return groups;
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

static bool add_entries(struct update *update, const json_t *test)
{
    struct arena *arena = &update->baseline.arena;
    const char *identity = scenario_identity(arena, json_text_at(test, "scenario"));
    struct unwinder unwinder = unwinder_labelled(update->settings, json_text_at(test, "unwinder"));
    struct heading heading = {
        .scenario = scenario_name_in(arena, update->baseline.path, identity),
        .arch = json_text_at(test, "arch"),
        .unwinder = unwinder_identity(arena, &unwinder),
        .options = options_identity(arena, update->settings, test),
        .entries = baseline_first_entry(&update->baseline, identity),
    };
    const char *key = arena_format(arena, "%s\n%s\n%s", identity, heading.arch, heading.unwinder);
    if (json_object_get(update->seen, key))
        return true;
    json_object_set_new_nocheck(update->seen, key, json_true());

    struct text *additions = place_for(update, heading.entries);
    bool ok = true;
    json_t *groups = group_new_findings(arena, test);
    for (void *at = json_object_iter(groups); ok && at; at = json_object_iter_next(groups, at)) {
        const json_t *finding = json_object_iter_value(at);
        ok = add_entry(update, additions, &heading, finding, json_count_at(finding, "pcs"));
    }
    json_decref(groups);
    const json_t *missed = json_object_get(test, "missed");
    for (size_t i = 0; ok && i < json_array_size(missed); i++)
        if (!json_object_get(json_array_get(missed, i), "baseline"))
            ok = add_entry(update, additions, &heading, json_array_get(missed, i), 0);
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
    return (struct entry_edit){.pcs = entry->pcs && is_changed ? (uint32_t)evidence->pcs : 0,
                               .offsets = has_moved ? evidence->offsets : NULL};
}

static bool plan_edits(struct update *update, const json_t *cases)
{
    struct baseline *baseline = &update->baseline;
    json_t *shallow = json_without_listings(cases);
    json_t *copies = json_deep_copy(shallow);
    json_decref(shallow);
    for (size_t i = 0; i < json_array_size(copies); i++)
        baseline_apply(baseline, update->settings, json_array_get(copies, i));
    for (size_t i = 0; i < baseline->count; i++)
        update->edits[i] = edit_for(&baseline->entries[i], update->settings);
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(copies); i++) {
        const json_t *test = json_array_get(copies, i);
        if (json_status(test) == STATUS_FAIL || json_status(test) == STATUS_XPASS)
            ok = add_entries(update, test);
    }
    json_decref(copies);
    return ok;
}

static bool write_edits(const struct update *update, struct baseline_changes *changes)
{
    const struct baseline *baseline = &update->baseline;
    bool has_edits = baseline->size == 0;
    for (size_t i = 0; i <= baseline->count; i++)
        has_edits |= update->edits[i].is_removed || update->edits[i].pcs ||
                     update->edits[i].offsets || update->edits[i].additions.length;
    struct text text = {0};
    bool ok =
        !has_edits || (baseline_edit(&text, baseline, update->edits, changes, update->error) &&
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

bool baseline_update(const char *path, const struct settings *settings, const json_t *cases,
                     struct baseline_changes *changes, struct error *error)
{
    struct arena arena = {0};
    struct update update = {.settings = settings, .seen = json_object(), .error = error};
    *changes = (struct baseline_changes){0};
    int lock = lock_folder_of(&arena, path);
    bool ok = baseline_read(&update.baseline, path, true, error);
    update.edits = arena_allocate(&arena, update.baseline.count + 1, sizeof *update.edits);
    ok = ok && check_names_differ(&arena, settings, error) && plan_edits(&update, cases) &&
         write_edits(&update, changes);
    if (lock >= 0)
        close(lock);
    for (size_t i = 0; i <= update.baseline.count; i++)
        text_deinit(&update.edits[i].additions);
    json_decref(update.seen);
    baseline_deinit(&update.baseline);
    arena_deinit(&arena);
    return ok;
}
