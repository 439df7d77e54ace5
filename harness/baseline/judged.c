#include "harness/baseline/judged.h"

#include "harness/baseline/identity.h"
#include "support/random.h"

uint64_t judged_key(const struct judged_record *record)
{
    uint64_t hash = mix_string(mix_string(0, record->scenario), record->arch->name);
    return mix_string(mix_string(hash, record->unwinder), record->options);
}

static int compare_texts(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

int judged_compare_facts(const struct judged_record *a, const struct judged_record *b)
{
    const char *const pairs[][2] = {
        {a->unwinder, b->unwinder},
        {a->options, b->options},
        {a->judged.reports, b->judged.reports},
        {a->judged.reads, b->judged.reads},
        {a->judged.hides, b->judged.hides},
        {a->judged.without, b->judged.without},
        {a->judged.loses, b->judged.loses},
    };
    int order = 0;
    for (size_t i = 0; i < COUNT_OF(pairs) && order == 0; i++)
        order = compare_texts(pairs[i][0], pairs[i][1]);
    return order;
}

/** Its `arch` is NULL if the case has none. */
static struct judged_record record_of(const struct settings *settings,
                                      const struct case_result *result, struct arena *arena)
{
    struct unwinder unwinder = unwinder_labelled(settings, result->unwinder);
    bool loses = result->judged.loses;
    return (struct judged_record){
        .scenario = scenario_identity(arena, result->scenario),
        .arch = result->arch ? arch_by_name(result->arch) : NULL,
        .unwinder = arena_string(arena, unwinder_identity(arena, &unwinder)),
        .options = options_identity(arena, settings, NULL),
        .judged = result->judged,
        .recovered = loses ? result->counts.registers.recovered : 0,
        .path = loses ? arena_format(arena, "%08x", (uint32_t)result->counts.path) : NULL,
    };
}

static const struct judged_record *find(const struct judged_records *records,
                                        struct judged_record wanted)
{
    if (wanted.arch)
        return map_get(&records->by_case, judged_key(&wanted));
    // A program that is refused as it is loaded has no architecture.
    const struct judged_record *found = NULL;
    for (const struct arch *const *arch = arches; *arch && !found; arch++) {
        wanted.arch = *arch;
        found = map_get(&records->by_case, judged_key(&wanted));
    }
    return found;
}

static void add_difference(struct text *text, const char *what, const char *words,
                           const char *others)
{
    struct text difference = {0};
    words_add_difference(&difference, words, others);
    if (difference.length > 0)
        text_add(text, "; it %s [%s]", what, text_string(&difference));
    text_deinit(&difference);
}

/** Adds "; ..." for each way in which `now` is less. Other options choose other stops. */
static void add_shortfalls(struct text *text, const struct judged_record *old,
                           const struct judged_record *now)
{
    add_difference(text, "no longer reports", old->judged.reports, now->judged.reports);
    add_difference(text, "no longer reads", old->judged.reads, now->judged.reads);
    add_difference(text, "now hides", now->judged.hides, old->judged.hides);
    if (strcmp(old->options, now->options) != 0)
        return;
    add_difference(text, "now goes without", now->judged.without, old->judged.without);
    if (words_include(old->judged.reports, "registers"))
        add_difference(text, "now loses", now->judged.loses, old->judged.loses);
    if (now->path && compare_texts(old->path, now->path) == 0 && now->recovered < old->recovered)
        text_add(text, "; it now recovers %lu registers, not %lu", now->recovered, old->recovered);
}

void judged_compare(const struct judged_records *records, const char *path,
                    const struct settings *settings, struct case_result *result,
                    struct arena *arena)
{
    if (result->status == STATUS_ERROR || records->by_case.count == 0)
        return;
    struct judged_record now = record_of(settings, result, arena);
    struct judged_record plain = now;
    plain.options = "";
    const struct judged_record *same = find(records, now);
    const struct judged_record *old = same ? same : find(records, plain);
    struct unwinder unwinder = unwinder_labelled(settings, result->unwinder);
    struct text text = {0};
    if (old && result->status != STATUS_UNSUPPORTED)
        add_shortfalls(&text, old, &now);
    else if (old && (same || !unwinder_walks(&unwinder, old->arch)))
        text_add(&text, "; it is now unsupported");
    if (text.length > 0) {
        result->regression = arena_format(arena, "less was judged than %s:%u has on record:%s",
                                          path, old->line, text_string(&text) + strlen(";"));
        result->status = STATUS_FAIL;
    }
    text_deinit(&text);
}

bool judged_update(struct judged_records *records, const char *path,
                   const struct settings *settings, const struct case_result *result,
                   struct arena *arena)
{
    struct judged_record now = record_of(settings, result, arena);
    const struct judged_record *old = find(records, now);
    if (result->status == STATUS_ERROR || result->counts.abandoned > 0 ||
        is_from_fuzzing(result->scenario))
        return false;
    if (result->status == STATUS_UNSUPPORTED || !now.arch) {
        if (old)
            map_remove(&records->by_case, judged_key(old));
        return old;
    }
    if (old && judged_compare_facts(old, &now) == 0 && old->recovered == now.recovered &&
        compare_texts(old->path, now.path) == 0)
        return false;
    now.name = scenario_name_in(arena, path, now.scenario);
    map_put(&records->by_case, judged_key(&now), arena_copy(arena, &now, sizeof now));
    return true;
}
