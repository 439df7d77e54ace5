#include "harness/baseline/judged.h"

#include "harness/baseline/identity.h"
#include "harness/scenario/emitter.h"
#include "harness/scenario/keys.h"

#include <stdlib.h>

/** An item of `judged`, being read. */
struct item {
    struct judged_records *records;
    const char *baseline_path;
    const struct arch *arches[ARCH_LIMIT + 1];
    struct judged_record record;
};

#define TEXT_READER(name, member)                                                                  \
    static bool name(struct reader *reader, const struct node *value, void *target)                \
    {                                                                                              \
        return read_text(reader, value, &((struct item *)target)->record.member);                  \
    }

TEXT_READER(read_unwinder, unwinder)
TEXT_READER(read_options, options)
TEXT_READER(read_reports, judged.reports)
TEXT_READER(read_reads, judged.reads)
TEXT_READER(read_hides, judged.hides)
TEXT_READER(read_without, judged.without)
TEXT_READER(read_loses, judged.loses)
TEXT_READER(read_scenario, name)
TEXT_READER(read_path, path)

static bool read_recovered(struct reader *reader, const struct node *value, void *target)
{
    return read_wide_number(reader, value, &((struct item *)target)->record.recovered);
}

static bool read_item_arches(struct reader *reader, const struct node *value, void *target)
{
    return read_arches(reader, value, ((struct item *)target)->arches);
}

static bool read_scenarios(struct reader *reader, const struct node *value, void *target)
{
    static const struct key keys[] = {
        {.name = "scenario", .read = read_scenario, .is_required = true},
        {.name = "recovered", .read = read_recovered, .needs = "at"},
        {.name = "at", .read = read_path},
        {0},
    };
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        struct item item = *(struct item *)target;
        struct judged_record *record = &item.record;
        const struct node *node = list.items[i];
        if (!(node->kind == NODE_MAPPING ? read_keys(reader, node, keys, &item)
                                         : read_scenario(reader, node, &item)))
            return false;
        record->line = node->place.line;
        record->scenario = scenario_identity_in(reader->arena, item.baseline_path, record->name);
        for (const struct arch *const *arch = item.arches; *arch; arch++) {
            record->arch = *arch;
            map_put(&item.records->by_case, judged_key(record),
                    arena_copy(reader->arena, record, sizeof *record));
        }
    }
    return true;
}

bool judged_read(struct judged_records *records, struct reader *reader, const struct node *value,
                 const char *path)
{
    static const struct key keys[] = {
        {.name = "unwinder", .read = read_unwinder, .is_required = true},
        {.name = "arch", .read = read_item_arches, .is_required = true},
        {.name = "options", .read = read_options},
        {.name = "reports", .read = read_reports, .is_required = true},
        {.name = "reads", .read = read_reads},
        {.name = "hides", .read = read_hides},
        {.name = "without", .read = read_without},
        {.name = "loses", .read = read_loses},
        {.name = "scenarios", .read = read_scenarios, .is_required = true},
        {0},
    };
    struct list list;
    bool ok = read_list(reader, value, &list);
    for (size_t i = 0; ok && i < list.count; i++)
        ok = read_keys(reader, list.items[i], keys,
                       &(struct item){records, path, .record.options = ""});
    return ok;
}

/** One scenario of an item. */
struct line {
    const struct judged_record *record;
    /** Bit i is for arches[i]. */
    uint32_t arch_set;
};

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_items(const struct line *a, const struct line *b)
{
    int order = judged_compare_facts(a->record, b->record);
    return order ? order : compare_numbers(b->arch_set, a->arch_set);
}

static int by_item(const void *left, const void *right)
{
    const struct line *a = left;
    const struct line *b = right;
    int order = compare_items(a, b);
    return order ? order : strcmp(a->record->name, b->record->name);
}

static bool can_share_a_line(const struct judged_record *a, const struct judged_record *b)
{
    return a == b || (b && !a->path && !b->path && judged_compare_facts(a, b) == 0);
}

/** Its `record` is NULL if the line is that of an earlier architecture's. */
static struct line line_of(const struct judged_records *records, const struct judged_record *record)
{
    struct line line = {0};
    struct judged_record twin = *record;
    for (size_t i = 0; (twin.arch = arches[i]); i++) {
        const struct judged_record *other = map_get(&records->by_case, judged_key(&twin));
        if (!can_share_a_line(record, other))
            continue;
        if (other == record && line.arch_set == 0)
            line.record = record;
        line.arch_set |= 1U << i;
    }
    return line;
}

static void emit_scenario(struct emitter *emitter, const struct judged_record *record)
{
    if (!record->path) {
        emit_text(emitter, record->name);
        return;
    }
    emit_mapping(emitter, STYLE_FLOW);
    emit_entry(emitter, "scenario", record->name);
    emit_number_entry(emitter, "recovered", record->recovered);
    emit_entry(emitter, "at", record->path);
    emit_mapping_end(emitter);
}

/** Returns the first line that is not of this item. */
static const struct line *emit_item(struct emitter *emitter, const struct line *first,
                                    const struct line *end)
{
    const struct judged_record *record = first->record;
    size_t arch_count = (size_t)__builtin_popcount(first->arch_set);
    emit_mapping(emitter, STYLE_BLOCK);
    emit_entry(emitter, "unwinder", record->unwinder);
    emit_text(emitter, "arch");
    emit_several(emitter, arch_count, STYLE_FLOW);
    for (size_t i = 0; arches[i]; i++)
        if (first->arch_set & 1U << i)
            emit_text(emitter, arches[i]->name);
    emit_several_end(emitter, arch_count);
    emit_entry(emitter, "options", *record->options ? record->options : NULL);
    emit_entry(emitter, "reads", record->judged.reads);
    emit_entry(emitter, "reports", record->judged.reports);
    emit_entry(emitter, "hides", record->judged.hides);
    emit_entry(emitter, "without", record->judged.without);
    emit_entry(emitter, "loses", record->judged.loses);
    emit_text(emitter, "scenarios");
    emit_list(emitter, STYLE_BLOCK);
    const struct line *line = first;
    for (; line < end && compare_items(line, first) == 0; line++)
        emit_scenario(emitter, line->record);
    emit_list_end(emitter);
    emit_mapping_end(emitter);
    return line;
}

bool judged_write(const struct judged_records *records, struct text *text, struct error *error)
{
    struct line *lines = allocate(records->by_case.count + 1, sizeof *lines);
    struct line *end = lines;
    for (size_t i = 0; i < records->by_case.capacity; i++) {
        const struct judged_record *record = records->by_case.entries[i].value;
        if (record)
            *end = line_of(records, record);
        end += record && end->record;
    }
    qsort(lines, (size_t)(end - lines), sizeof *lines, by_item);
    struct emitter emitter;
    emitter_start(&emitter);
    emit_mapping(&emitter, STYLE_BLOCK);
    emit_text(&emitter, "judged");
    emit_list(&emitter, STYLE_BLOCK);
    for (const struct line *line = lines; line < end;)
        line = emit_item(&emitter, line, end);
    emit_list_end(&emitter);
    emit_mapping_end(&emitter);
    free(lines);
    return emitter_finish(&emitter, text, error);
}
