#include "harness/run/samples.h"

#include "harness/result/json_values.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

struct packer {
    const struct test_case *test;
    struct arena arena;
    json_t *lines;
    /** From a line to its place in `lines`. */
    json_t *places;
    json_t *functions;
    struct map function_by_key;
    /** The instructions that are in a function's code. */
    struct map listed;
    /** From the address of a finding to its item in the case's list. */
    struct map finding_items;
    size_t sample_counts[RECORD_KIND_COUNT];
};

static const char *next_field(char **rest, const char *separator)
{
    const char *field = strsep(rest, separator);
    return field ? field : "";
}

static size_t place_of_line(struct packer *packer, const char *line)
{
    json_t *place = json_object_get(packer->places, line);
    if (!place) {
        place = json_integer((json_int_t)json_array_size(packer->lines));
        json_object_set_new_nocheck(packer->places, line, place);
        json_array_append_new(packer->lines, json_text(line));
    }
    return (size_t)json_integer_value(place);
}

static json_t *pack_sample(struct packer *packer, char *rest)
{
    VECTOR(size_t) places = {0};
    while (rest && *rest)
        *VECTOR_ADD(&places) = place_of_line(packer, next_field(&rest, "\n"));
    struct text ranges = {0};
    for (size_t first = 0, last = 0; first < places.count; first = ++last) {
        while (last + 1 < places.count && places.items[last + 1] == places.items[last] + 1)
            last++;
        text_add(&ranges, "%s%zu", first ? " " : "", places.items[first]);
        if (last > first)
            text_add(&ranges, "-%zu", places.items[last]);
    }
    json_t *packed = json_string(text_string(&ranges));
    text_deinit(&ranges);
    free(places.items);
    return packed;
}

/** A line of a record. */
struct listed_instruction {
    json_int_t offset;
    const char *text;
    const char *rule;
};

static struct listed_instruction next_instruction(char **rest)
{
    struct listed_instruction instruction = {.offset = strtoll(next_field(rest, "\t"), NULL, 10)};
    instruction.text = next_field(rest, "\t");
    instruction.rule = next_field(rest, "\n");
    return instruction;
}

/** Does nothing if the function whose key is `owner` has this instruction already. */
static void add_code(struct packer *packer, uint64_t owner, struct listed_instruction instruction)
{
    if (!map_add_key(&packer->listed, mix_bits(owner ^ (uint64_t)instruction.offset)))
        return;
    json_array_append_new(json_object_get(map_get(&packer->function_by_key, owner), "code"),
                          json_pack("[I, o, o]", instruction.offset, json_text(instruction.text),
                                    json_text(instruction.rule)));
}

static void add_function(struct packer *packer, const struct record *record)
{
    char *rest = arena_string(&packer->arena, record->text);
    json_t *function =
        json_pack("{s:o, s:[], s:[]}", "name", json_text(next_field(&rest, "\n")), "code", "walks");
    const char *label = next_field(&rest, "\n");
    if (*label)
        json_object_set_new(function, "label", json_text(label));
    json_array_append_new(packer->functions, function);
    map_put(&packer->function_by_key, record->key, function);
    while (rest && *rest)
        add_code(packer, record->key, next_instruction(&rest));
}

/** Those that the case has dropped are left out. */
static json_t *places_of_findings(const struct packer *packer, const char *keys)
{
    json_t *places = json_array();
    for (char *end = NULL; *keys; keys = end) {
        const void *finding = map_get(&packer->test->by_key, strtoull(keys, &end, 16));
        struct finding **item = map_get(&packer->finding_items, (uintptr_t)finding);
        if (item)
            json_array_append_new(places, json_integer(item - packer->test->findings.items));
    }
    return places;
}

/** The stop that the first of these walks must follow, true for all before it, or NULL for none. */
static json_t *history_of(const struct packer *packer, const struct record *walks)
{
    const struct record_index *records = &packer->test->records;
    const char *earlier = samples_history(records, walks->key);
    if (earlier)
        return *earlier ? json_string(earlier) : NULL;
    return records->counts[RECORD_HISTORY] > 0 ? json_true() : NULL;
}

static void add_walks(struct packer *packer, const struct record *record)
{
    char *rest = arena_string(&packer->arena, record->text);
    json_t *findings = places_of_findings(packer, next_field(&rest, "\n"));
    struct listed_instruction instruction = next_instruction(&rest);
    const char *stop = next_field(&rest, "\n");
    add_code(packer, record->owner, instruction);
    bool has_sample = packer->sample_counts[record->kind]++ < SAMPLE_LIMIT;
    bool fails = record->kind == RECORD_FAILING_WALKS || json_array_size(findings) > 0;
    json_t *function = map_get(&packer->function_by_key, record->owner);
    json_array_append_new(json_object_get(function, "walks"),
                          json_pack("[I, s, s, b, I, o, s, o, o*]", instruction.offset, "",
                                    verdict_names[record->verdict], fails,
                                    (json_int_t)record->count,
                                    pack_sample(packer, has_sample ? rest : NULL), stop, findings,
                                    history_of(packer, record)));
}

json_t *samples_to_json(const struct test_case *test)
{
    struct packer packer = {
        .test = test, .lines = json_array(), .places = json_object(), .functions = json_array()};
    for (size_t i = 0; i < test->findings.count; i++)
        map_put(&packer.finding_items, (uintptr_t)test->findings.items[i],
                (void *)&test->findings.items[i]);
    for (size_t i = 0; i < test->records.all.count; i++) {
        const struct record *record = test->records.all.items[i];
        if (record->kind == RECORD_FUNCTION)
            add_function(&packer, record);
        else if (record->kind == RECORD_PASSING_WALKS || record->kind == RECORD_FAILING_WALKS)
            add_walks(&packer, record);
    }
    arena_deinit(&packer.arena);
    json_decref(packer.places);
    map_deinit(&packer.function_by_key);
    map_deinit(&packer.listed);
    map_deinit(&packer.finding_items);
    return json_pack("{s:o, s:o}", "lines", packer.lines, "functions", packer.functions);
}
