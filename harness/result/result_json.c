/* Each struct has one function that names its keys, and that both writes and reads them. */
#include "harness/result/result_json.h"

#include "harness/result/json_values.h"

#include <stdlib.h>

struct mapper {
    json_t *object;
    /** NULL while writing. */
    struct arena *arena;
    enum json_audience audience;
    /** Receives a key that lacks a value that it must have. */
    const char **bad_key;
};

/** Whether to map a member that is written only if `is_written`. */
static bool has(struct mapper mapper, const char *key, bool is_written)
{
    return mapper.arena ? json_object_get(mapper.object, key) != NULL : is_written;
}

static void map_nullable_text(struct mapper mapper, const char *key, const char **text)
{
    if (!mapper.arena)
        json_object_set_new(mapper.object, key, json_text(*text));
    else if (json_is_string(json_object_get(mapper.object, key)))
        *text = arena_string(mapper.arena, json_text_at(mapper.object, key));
}

static void map_optional_text(struct mapper mapper, const char *key, const char **text)
{
    if (has(mapper, key, *text))
        map_nullable_text(mapper, key, text);
}

static void map_text(struct mapper mapper, const char *key, const char **text)
{
    map_nullable_text(mapper, key, text);
    if (!*text)
        *mapper.bad_key = key;
}

static void map_count(struct mapper mapper, const char *key, uint64_t *count)
{
    if (mapper.arena)
        *count = json_count_at(mapper.object, key);
    else
        json_object_set_new(mapper.object, key, json_integer((json_int_t)*count));
}

static void map_optional_count(struct mapper mapper, const char *key, uint64_t *count)
{
    if (has(mapper, key, *count))
        map_count(mapper, key, count);
}

static void map_flag(struct mapper mapper, const char *key, bool *flag)
{
    if (mapper.arena)
        *flag = json_is_true(json_object_get(mapper.object, key));
    else
        json_object_set_new(mapper.object, key, json_boolean(*flag));
}

/** Returns the member of an enum with these `names`. */
static unsigned map_word(struct mapper mapper, const char *key, const char *const *names,
                         unsigned value)
{
    if (!mapper.arena)
        json_object_set_new(mapper.object, key, json_string(names[value]));
    for (unsigned i = 0; names[i]; i++)
        if (strcmp(names[i], json_text_at(mapper.object, key)) == 0)
            return i;
    *mapper.bad_key = key;
    return 0;
}

static void map_diagnosis(struct mapper mapper, enum diagnosis *diagnosis, uint64_t *distance)
{
    static const char key[] = "diagnosis";
    if (!mapper.arena) {
        json_object_set_new(mapper.object, key,
                            json_string(diagnosis_text(*diagnosis, *distance).text));
        return;
    }
    const char *text = json_text_at(mapper.object, key);
    *distance = strtoull(text + strcspn(text, "123456789"), NULL, 10);
    *diagnosis = strcmp(text, diagnosis_text(DIAGNOSIS_PC_OFF, *distance).text) == 0
                     ? DIAGNOSIS_PC_OFF
                     : map_word(mapper, key, diagnosis_names, 0);
}

/** The mapper for a member that is itself an object or an array, as `make` gives it. */
static struct mapper inside(struct mapper mapper, const char *key, json_t *(*make)(void))
{
    if (!mapper.arena)
        json_object_set_new(mapper.object, key, make());
    mapper.object = json_object_get(mapper.object, key);
    return mapper;
}

typedef void item_mapper(struct mapper mapper, void *item);

/** Returns the items, which are new ones while reading. */
static void *map_list(struct mapper mapper, const char *key, void *items, size_t *count,
                      size_t size, item_mapper *map_item)
{
    json_t *array = inside(mapper, key, json_array).object;
    if (mapper.arena) {
        *count = json_array_size(array);
        items = arena_allocate(mapper.arena, *count, size);
    }
    for (size_t i = 0; i < *count; i++) {
        if (!mapper.arena)
            json_array_append_new(array, json_object());
        mapper.object = json_array_get(array, i);
        map_item(mapper, (char *)items + i * size);
    }
    return items;
}

#define MAP_LIST(mapper, key, items, count, map_item)                                              \
    ((items) = map_list(mapper, key, items, &(count), sizeof *(items), map_item))

static void map_kind(struct mapper mapper, struct finding_kind *kind)
{
    kind->verdict = map_word(mapper, "verdict", verdict_names, kind->verdict);
    map_diagnosis(mapper, &kind->diagnosis, &kind->distance);
    kind->blame = map_word(mapper, "blame", blame_names, kind->blame);
}

static void map_finding(struct mapper mapper, void *item)
{
    struct finding_result *finding = item;
    map_text(mapper, "function", &finding->function);
    map_optional_text(mapper, "name", &finding->name);
    map_optional_text(mapper, "library", &finding->library);
    map_optional_text(mapper, "source", &finding->source);
    map_count(mapper, "first_offset", &finding->first_offset);
    map_count(mapper, "last_offset", &finding->last_offset);
    map_count(mapper, "stops", &finding->stops);
    map_count(mapper, "pcs", &finding->pcs);
    map_optional_text(mapper, "at", &finding->offsets);
    map_optional_text(mapper, "code", &finding->code);
    map_optional_text(mapper, "thread", &finding->thread);
    map_optional_text(mapper, "method", &finding->method);
    if (finding->method)
        map_count(mapper, "bci", (uint64_t *)&finding->bci);
    map_kind(mapper, &finding->kind);
    map_optional_text(mapper, "registers", &finding->registers);
    map_optional_text(mapper, "crash_site", &finding->crash_site);
    map_optional_text(mapper, "traits", &finding->traits);
    map_optional_count(mapper, "group", &finding->group);
    map_flag(mapper, "known", &finding->is_known);
    if (has(mapper, "ignored", finding->is_ignored))
        map_flag(mapper, "ignored", &finding->is_ignored);
    map_optional_text(mapper, "why", &finding->why);
    map_text(mapper, "replay", &finding->replay);
    map_text(mapper, "explanation", &finding->explanation);
    map_optional_text(mapper, "side_by_side", &finding->side_by_side);
    map_optional_text(mapper, "link", &finding->link);
    map_optional_text(mapper, "news", &finding->regression);
    if (mapper.audience == JSON_FOR_PARENT) {
        map_optional_text(mapper, "first_stop", &finding->replay_stops[0]);
        map_optional_text(mapper, "second_stop", &finding->replay_stops[1]);
    }
}

static void map_excused(struct mapper mapper, void *item)
{
    struct excused_finding *excused = item;
    map_text(mapper, "function", &excused->function);
    map_optional_text(mapper, "code", &excused->code);
    map_kind(mapper, &excused->kind);
}

static void map_missed(struct mapper mapper, void *item)
{
    struct missed_finding *missed = item;
    map_text(mapper, "function", &missed->function);
    map_count(mapper, "line", &missed->line);
    map_optional_text(mapper, "baseline", &missed->baseline);
    if (has(mapper, "diagnosis", missed->diagnosis != DIAGNOSIS_COUNT))
        map_diagnosis(mapper, &missed->diagnosis, &missed->distance);
    else
        missed->diagnosis = DIAGNOSIS_COUNT;
}

static void map_range(struct mapper mapper, void *item)
{
    struct offset_range *range = item;
    map_count(mapper, "first_offset", &range->first);
    map_count(mapper, "last_offset", &range->last);
}

static void map_coverage(struct mapper mapper, void *item)
{
    struct function_coverage *coverage = item;
    map_text(mapper, "function", &coverage->function);
    map_count(mapper, "instructions", &coverage->instructions);
    map_count(mapper, "ran", &coverage->ran);
    MAP_LIST(mapper, "never_reached", coverage->never_reached, coverage->never_reached_count,
             map_range);
}

static void map_give_ups(struct mapper mapper, struct give_ups *give_ups)
{
    if (!has(mapper, "give_ups", give_ups->count))
        return;
    json_t *array = inside(mapper, "give_ups", json_array).object;
    give_ups_sort(give_ups);
    for (size_t i = 0; i < give_ups->count; i++)
        json_array_append_new(array,
                              json_pack("{so sI}", "reason", json_text(give_ups->items[i].reason),
                                        "stops", (json_int_t)give_ups->items[i].walks));
    for (size_t i = 0; mapper.arena && i < json_array_size(array); i++)
        give_ups_add(give_ups, json_text_at(json_array_get(array, i), "reason"),
                     json_count_at(json_array_get(array, i), "stops"));
}

static void map_verdicts(struct mapper mapper, uint64_t *verdicts)
{
    for (size_t i = 0; i < VERDICT_COUNT; i++)
        map_count(mapper, verdict_names[i], &verdicts[i]);
}

static void map_by_code(struct mapper mapper, struct by_code *by_code)
{
    if (!has(mapper, "by_code", by_code->count))
        return;
    struct mapper kinds = inside(mapper, "by_code", json_object);
    for (void *at = json_object_iter(kinds.object); at;
         at = json_object_iter_next(kinds.object, at))
        by_code_verdicts(by_code, json_object_iter_key(at));
    for (struct code_kind *kind = by_code->items; kind < by_code->items + by_code->count; kind++)
        map_verdicts(inside(kinds, kind->name, json_object), kind->verdicts);
}

static void map_counts(struct mapper mapper, struct counts *counts)
{
    map_count(mapper, "stops", &counts->stops);
    map_verdicts(inside(mapper, "verdicts", json_object), counts->verdicts);
    map_by_code(mapper, &counts->by_code);
    map_give_ups(mapper, &counts->give_ups);
    map_count(mapper, "true_frames", &counts->true_frames);
    map_count(mapper, "recovered_frames", &counts->recovered_frames);
    map_optional_count(mapper, "true_logical_frames", &counts->true_logical_frames);
    if (counts->true_logical_frames)
        map_count(mapper, "recovered_logical_frames", &counts->recovered_logical_frames);
    map_count(mapper, "recovered_registers", &counts->registers.recovered);
    map_count(mapper, "lost_registers", &counts->registers.lost);
    map_count(mapper, "unjudged_registers", &counts->registers.unjudged);
    map_count(mapper, "left_out", &counts->left_out);
    map_count(mapper, "abandoned", &counts->abandoned);
    map_optional_count(mapper, "not_judged", &counts->not_judged);
    if (has(mapper, "outside_bodies", counts_outside_bodies(counts)))
        map_verdicts(inside(mapper, "outside_bodies", json_object), counts->outside_bodies);
    if (!has(mapper, "excused", counts_excused(counts)))
        return;
    struct mapper excused = inside(mapper, "excused", json_object);
    for (size_t i = 0; i < TOOLCHAIN_PART_COUNT; i++)
        map_optional_count(excused, toolchain_part_names[i], &counts->excused[i]);
}

static void map_listing(struct mapper mapper, const char **listing)
{
    static const char key[] = "listing";
    if (!has(mapper, key, *listing))
        return;
    if (mapper.arena)
        *listing = json_compact(mapper.arena, json_object_get(mapper.object, key));
    else
        json_object_set_new(mapper.object, key, json_loads(*listing, JSON_DECODE_ANY, NULL));
}

static void map_case(struct mapper mapper, struct case_result *result)
{
    map_text(mapper, "scenario", &result->scenario);
    map_nullable_text(mapper, "arch", &result->arch);
    map_text(mapper, "unwinder", &result->unwinder);
    map_optional_text(mapper, "version", &result->version);
    result->status = map_word(mapper, "status", status_names, result->status);
    if (has(mapper, "reason", result->reason) || result->status >= STATUS_ERROR)
        map_text(mapper, "reason", &result->reason);
    map_optional_text(mapper, "where", &result->where);
    if (result->where)
        map_flag(mapper, "harness_fault", &result->is_harness_fault);
    map_flag(mapper, "partial", &result->is_partial);
    map_optional_count(mapper, "judged_frames", &result->judged_frames);
    map_optional_text(mapper, "news", &result->regression);
    map_optional_text(mapper, "reports", &result->judged.reports);
    map_optional_text(mapper, "reads", &result->judged.reads);
    map_optional_text(mapper, "hides", &result->judged.hides);
    map_optional_text(mapper, "without", &result->judged.without);
    map_optional_text(mapper, "loses", &result->judged.loses);
    map_counts(mapper, &result->counts);
    if (mapper.audience == JSON_FOR_PARENT)
        map_count(mapper, "path", &result->counts.path);
    result->leaves_out_repeats = has(mapper, "repeats", result->leaves_out_repeats);
    if (result->leaves_out_repeats)
        map_count(mapper, "repeats", &result->repeats);
    if (has(mapper, "too_many_to_remember", result->has_too_many_to_remember))
        map_flag(mapper, "too_many_to_remember", &result->has_too_many_to_remember);
    MAP_LIST(mapper, "findings", result->findings, result->finding_count, map_finding);
    if (mapper.audience == JSON_FOR_PARENT)
        MAP_LIST(mapper, "excused_findings", result->excused, result->excused_count, map_excused);
    MAP_LIST(mapper, "missed", result->missed, result->missed_count, map_missed);
    if (mapper.audience >= JSON_FOR_MERGE)
        map_listing(mapper, &result->listing);
    if (has(mapper, "coverage", result->coverage))
        MAP_LIST(mapper, "coverage", result->coverage, result->coverage_count, map_coverage);
    if (mapper.audience >= JSON_FOR_MERGE)
        map_count(mapper, "position", &result->position);
}

json_t *cases_to_json(const struct case_result *cases, size_t count, enum json_audience audience)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        const char *ignored = NULL;
        struct case_result copy = cases[i];
        struct mapper mapper = {json_object(), NULL, audience, &ignored};
        map_case(mapper, &copy);
        json_array_append_new(array, mapper.object);
    }
    return array;
}

json_t *groups_to_json(struct group_list groups)
{
    json_t *array = json_array();
    for (const struct group *group = groups.items; group < groups.items + groups.count; group++)
        json_array_append_new(
            array,
            json_pack("{ss ss ss sb sb so* sI sI sI s{sI sI}}", "title", group->title, "verdict",
                      verdict_names[group->verdict], "blame", blame_names[group->blame], "known",
                      group->is_known, "ignored", group->is_ignored, "traits",
                      group->traits ? json_text(group->traits) : NULL, "findings",
                      (json_int_t)group->member_count, "cases", (json_int_t)group->case_count,
                      "stops", (json_int_t)group->stops, "example", "case",
                      (json_int_t)group->example.case_index, "finding",
                      (json_int_t)group->example.finding_index));
    return array;
}

bool cases_from_json(struct case_list *list, const json_t *array, struct place place,
                     struct error *error)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *bad_key = NULL;
        struct case_result result = {0};
        map_case((struct mapper){json_array_get(array, i), &list->arena, JSON_FOR_PARENT, &bad_key},
                 &result);
        if (bad_key)
            return FAIL_AT(error, place, "case %zu has no valid '%s'", i + 1, bad_key);
        *VECTOR_ADD(&list->cases) = result;
    }
    return true;
}
