#include "harness/baseline/baseline.h"
#include "harness/built_in/unwinder_find.h"

#include "harness/baseline/identity.h"
#include "harness/result/offsets.h"
#include "support/suggest.h"

#include <string.h>
#include <unistd.h>

static void note_gains(struct text *text, const struct baseline *baseline,
                       const struct settings *settings)
{
    size_t count = 0;
    for (size_t i = 0; i < baseline->count; i++) {
        const struct baseline_entry *entry = &baseline->entries[i];
        count += entry->evidence.pcs > 0 && entry->evidence.pcs < entry->pcs &&
                 baseline_covers(entry, settings);
    }
    if (count > 0)
        text_add(text, "%s: %zu now at fewer pcs; --update-baseline keeps the gain\n",
                 baseline->path, count);
}

static void note_stale_offsets(struct text *text, const struct baseline *baseline,
                               const struct settings *settings)
{
    size_t count = 0;
    for (size_t i = 0; i < baseline->count; i++) {
        const struct baseline_entry *entry = &baseline->entries[i];
        const char *now = entry->evidence.offsets;
        count += now && strcmp(now, UNKNOWN_OFFSETS) != 0 &&
                 !offsets_are_comparable(entry->offsets, now) && baseline_covers(entry, settings);
    }
    if (count > 0)
        text_add(text,
                 "%s: %zu whose 'at' is not for this code or path; --update-baseline renews it\n",
                 baseline->path, count);
}

static void note_unchecked(struct text *text, const struct baseline *baseline)
{
    size_t count = 0;
    const struct baseline_entry *first = NULL;
    for (size_t i = baseline->count; i-- > 0;) {
        if (baseline->entries[i].evidence.is_unchecked) {
            first = &baseline->entries[i];
            count++;
        }
    }
    if (first)
        text_add(text,
                 "%s:%u: this entry was not checked (%zu in all), as its case is unsupported; -v "
                 "says why\n",
                 baseline->path, first->common.known.place.line, count);
}

static void note_absent_scenario(struct text *text, const struct baseline *baseline)
{
    for (size_t i = 0; i < baseline->count; i++) {
        const struct baseline_entry *entry = &baseline->entries[i];
        if (entry->next || strstr(entry->scenario, "::") || access(entry->scenario, F_OK) == 0)
            continue;
        text_add(text, "%s:%u: there is no file '%s', so this entry does nothing\n", baseline->path,
                 entry->common.known.place.line, entry->scenario);
        return;
    }
}

/** The first of the entry's unwinders that is neither in this run nor built in, or NULL. */
static const char *stranger_in(const struct known *known, const struct settings *settings,
                               const char *built_ins)
{
    for (size_t i = 0; i < known->unwinder_count; i++) {
        struct text name = {0};
        const char *label = known->unwinders[i].text;
        text_add(&name, "%.*s", (int)strcspn(label, ":"), label);
        bool is_built_in = words_include(built_ins, text_string(&name));
        text_deinit(&name);
        if (!is_built_in && !run_has_unwinder(settings, label))
            return label;
    }
    return NULL;
}

static void note_strange_unwinder(struct text *text, const struct baseline *baseline,
                                  const struct settings *settings)
{
    struct arena arena = {0};
    struct text names = {0};
    size_t count = 0;
    const struct built_in *built_ins = unwinder_built_ins(&arena, &count);
    for (size_t i = 0; i < count; i++)
        text_add(&names, "%s ", built_ins[i].name);
    struct suggestion stranger = {0};
    for (size_t i = 0; i < baseline->count && !stranger.typed; i++) {
        const struct known *known = &baseline->entries[i].common.known;
        stranger.typed = stranger_in(known, settings, text_string(&names));
        if (!stranger.typed)
            continue;
        for (size_t j = 0; j < settings->unwinders.count; j++)
            suggestion_offer(&stranger, unwinder_identity(&arena, &settings->unwinders.items[j]));
        text_add(text, "%s:%u: '%s' is no unwinder of this run, nor a built-in one%s\n",
                 baseline->path, known->place.line, stranger.typed, suggestion_text(&stranger));
    }
    text_deinit(&names);
    arena_deinit(&arena);
}

void baseline_add_notes(struct text *text, const struct baseline *baseline,
                        const struct settings *settings)
{
    if (baseline->path && !baseline->judged_key)
        text_add(text,
                 "%s: it has no record of what was judged, so less would pass; --update-baseline "
                 "adds one\n",
                 baseline->path);
    note_gains(text, baseline, settings);
    note_stale_offsets(text, baseline, settings);
    note_unchecked(text, baseline);
    note_absent_scenario(text, baseline);
    note_strange_unwinder(text, baseline, settings);
}

void baseline_add_changes(struct text *text, const char *path, struct baseline_changes changes)
{
    text_add(text, "%s: %zu added, %zu changed, %zu removed", path, changes.added, changes.changed,
             changes.removed);
    if (changes.kept_as_comments > 0)
        text_add(text, " (%zu kept as comments)", changes.kept_as_comments);
    if (changes.judged > 0)
        text_add(text, "; what was judged is recorded anew for %zu case%s", changes.judged,
                 plural(changes.judged));
    if (changes.fuzzed > 0)
        text_add(text, "; the outcome is recorded anew for %zu program%s", changes.fuzzed,
                 plural(changes.fuzzed));
    text_add(text, "\n");
}
