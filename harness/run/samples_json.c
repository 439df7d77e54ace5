#include "harness/run/samples.h"

#include "harness/result/json_values.h"

#include <stdlib.h>
#include <string.h>

struct packer {
    struct arena arena;
    json_t *lines;
    /** From a line to its place in `lines`. */
    json_t *places;
    json_t *functions;
    struct map function_by_key;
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

/** Takes one line from `*rest`, and gives [OFFSET, INSTRUCTION]. */
static json_t *unpack_instruction(char **rest, const char **rule)
{
    json_int_t offset = strtoll(next_field(rest, "\t"), NULL, 10);
    json_t *instruction = json_pack("[I, o]", offset, json_text(next_field(rest, "\t")));
    *rule = next_field(rest, "\n");
    return instruction;
}

static void add_function(struct packer *packer, const struct record *record)
{
    char *rest = arena_string(&packer->arena, record->text);
    json_t *code = json_array();
    json_t *function = json_pack("{s:o, s:o, s:[]}", "name", json_text(next_field(&rest, "\n")),
                                 "code", code, "walks");
    while (rest && *rest) {
        const char *rule = NULL;
        json_t *instruction = unpack_instruction(&rest, &rule);
        json_array_append_new(instruction, json_text(rule));
        json_array_append_new(code, instruction);
    }
    json_array_append_new(packer->functions, function);
    map_put(&packer->function_by_key, record->key, function);
}

static void add_walks(struct packer *packer, const struct record *record)
{
    char *rest = arena_string(&packer->arena, record->text);
    const char *rule = NULL;
    json_t *walks = unpack_instruction(&rest, &rule);
    bool has_sample = packer->sample_counts[record->kind]++ < SAMPLE_LIMIT;
    json_array_append_new(walks, json_string(verdict_names[record->verdict]));
    json_array_append_new(walks, json_boolean(record->kind == RECORD_FAILING_WALKS));
    json_array_append_new(walks, json_integer((json_int_t)record->count));
    json_array_append_new(walks, pack_sample(packer, has_sample ? rest : NULL));
    json_t *function = map_get(&packer->function_by_key, record->owner);
    json_array_append_new(json_object_get(function, "walks"), walks);
}

json_t *samples_to_json(const struct record_index *records)
{
    struct packer packer = {
        .lines = json_array(), .places = json_object(), .functions = json_array()};
    for (size_t i = 0; i < records->all.count; i++) {
        const struct record *record = records->all.items[i];
        if (record->kind == RECORD_FUNCTION)
            add_function(&packer, record);
        else if (record->kind != RECORD_FAILING_PC)
            add_walks(&packer, record);
    }
    arena_deinit(&packer.arena);
    json_decref(packer.places);
    map_deinit(&packer.function_by_key);
    return json_pack("{s:o, s:o}", "lines", packer.lines, "functions", packer.functions);
}
